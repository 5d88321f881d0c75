#version 100
// A textured rectangle of the plan.
attribute vec3 position;
attribute vec2 texel;
uniform mat4 clip_from_local;
uniform vec4 fill;
varying highp vec3 place; // in the texture; then the opacity

void main() {
    gl_Position = clip_from_local * vec4(position, 1.0);
    place = vec3(texel, fill.a);
}
