#version 450
layout(push_constant) uniform constants { layout(offset = 64) float least; };
layout(binding = 0) uniform sampler2D image;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main() {
    colour = texture(image, uv);
    if (colour.a <= least)
        discard;
}
