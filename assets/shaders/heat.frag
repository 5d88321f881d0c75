#version 100
uniform sampler2D colors;
varying highp vec3 place;

void main() {
    gl_FragColor = texture2D(colors, place.xy) * place.z;
}
