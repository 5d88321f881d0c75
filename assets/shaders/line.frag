#version 100
precision highp float;
varying highp vec4 place;
varying lowp vec4 color;
varying mediump vec2 pen;

void main() {
    vec3 at = place.xyz / place.w;
    float beyond = max(max(-at.x, at.x - at.z), 0.0);
    float dash = pen.y > 0.0 ? step(mod(at.x, 2.0 * pen.y), pen.y) : 1.0;
    gl_FragColor = color * dash * clamp(pen.x - length(vec2(beyond, at.y)), 0.0, 1.0);
}
