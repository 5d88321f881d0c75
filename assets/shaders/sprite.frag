#version 100
precision mediump float;
varying mediump vec2 place;
varying mediump vec3 shape; // radius, width of the rim, 1 for a dart
varying lowp vec4 inside;
varying lowp vec4 rim;

void main() {
    // The dart's wing and notch are the edges of `Style::DART`.
    vec2 folded = vec2(place.x, abs(place.y));
    float wing = dot(folded - vec2(shape.x, 0.0), vec2(0.322, 0.947));
    float notch = dot(folded + vec2(0.56 * shape.x, 0.0), vec2(-0.84, -0.543));
    float outside = shape.z > 0.5 ? max(wing, notch) : length(place) - shape.x;
    gl_FragColor = mix(inside, rim, clamp(outside + shape.y + 0.5, 0.0, 1.0)) * clamp(0.5 - outside, 0.0, 1.0);
}
