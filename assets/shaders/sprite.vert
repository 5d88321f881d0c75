#version 100
// A quad that faces the camera, turned toward `heading`: a dot, a disc or a dart.
attribute vec2 corner;
attribute vec4 center; // and the radius in the world
attribute vec3 heading;
uniform mat4 clip_from_local;
uniform vec4 view; // width and height in pixels, pixels a unit at w = 1, depth bias
uniform vec4 fill;
uniform vec4 stroke;
uniform vec4 size; // the width of the rim, the least radius in pixels, 1 for a dart, how far it is set back
varying mediump vec2 place;
varying mediump vec3 shape;
varying lowp vec4 inside;
varying lowp vec4 rim;

void main() {
    gl_Position = clip_from_local * vec4(center.xyz, 1.0);
    vec4 ahead = clip_from_local * vec4(heading, 0.0);
    vec2 run = (ahead.xy * gl_Position.w - gl_Position.xy * ahead.w) * view.xy;
    vec2 along = dot(run, run) > 0.0 ? normalize(run) : vec2(1.0, 0.0);
    float radius = max(center.w * view.z / gl_Position.w, size.y);

    place = corner * (radius + 1.0);
    vec2 offset = along * (place.x - size.w * radius) + vec2(-along.y, along.x) * place.y;
    gl_Position.xyz += vec3(2.0 * offset / view.xy, -view.w) * gl_Position.w;
    shape = vec3(radius, size.xz);
    inside = vec4(fill.rgb, 1.0) * fill.a;
    rim = vec4(stroke.rgb, 1.0) * stroke.a;
}
