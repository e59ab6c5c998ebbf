#version 450
// Without this, SwiftShader shades hidden fragments too.
layout(early_fragment_tests) in;
layout(binding = 0) uniform sampler2D image;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main() {
    colour = texture(image, uv);
}
