#version 100
// Triangles of one colour. `light` is 1 for flat areas, and the shading for solids.
attribute vec3 position;
attribute float light;
uniform mat4 clip_from_local;
uniform vec4 fill;
uniform vec4 view; // width and height in pixels, pixels a unit at w = 1, depth bias
varying lowp vec4 color;

void main() {
    gl_Position = clip_from_local * vec4(position, 1.0);
    gl_Position.z -= view.w * gl_Position.w;
    color = vec4(fill.rgb * light * fill.a, fill.a);
}
