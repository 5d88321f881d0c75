#version 100
// A quad on the screen round each segment. Its ends are mixed from `low` and `high`, so that one instance can be a
// line between those points or the twelve edges of the box between them.
attribute vec2 corner; // 0 or 1 along, -1 or 1 across
attribute vec3 from_mix;
attribute vec3 to_mix;
attribute vec3 low;
attribute vec3 high;
uniform mat4 clip_from_local;
uniform vec4 view; // width and height in pixels, pixels a unit at w = 1, depth bias
uniform vec4 stroke;
uniform vec4 size; // half the width, the length of a dash
varying highp vec4 place; // along, across and the length, in pixels and times w; then w
varying lowp vec4 color;
varying mediump vec2 pen;

// Moves `a` along the segment until it is in front of the near plane.
vec4 in_front(vec4 a, vec4 b) {
    float depth_a = a.z + a.w, depth_b = b.z + b.w;
    return depth_a < 0.0 && depth_b > 0.0 ? mix(a, b, depth_a / (depth_a - depth_b) + 1e-5) : a;
}

void main() {
    vec4 from = clip_from_local * vec4(mix(low, high, from_mix), 1.0);
    vec4 to = clip_from_local * vec4(mix(low, high, to_mix), 1.0);
    vec4 a = in_front(from, to), b = in_front(to, from);
    vec2 run = (b.xy / b.w - a.xy / a.w) * view.xy / 2.0;
    float span = length(run), reach = max(size.x, 0.5) + 0.5, outward = 2.0 * corner.x - 1.0;
    vec2 along = span > 1e-5 ? run / span : vec2(1.0, 0.0);
    vec2 offset = (along * outward + vec2(-along.y, along.x) * corner.y) * reach;

    gl_Position = corner.x < 0.5 ? a : b;
    gl_Position.xyz += vec3(2.0 * offset / view.xy, -view.w) * gl_Position.w;
    place = vec4(corner.x * span + outward * reach, corner.y * reach, span, 1.0) * gl_Position.w;
    // A line thinner than a pixel is drawn a pixel wide and fainter.
    color = vec4(stroke.rgb, 1.0) * stroke.a * min(2.0 * size.x, 1.0);
    pen = vec2(reach, size.y);
}
