#version 450
layout(push_constant) uniform constants { mat4 matrix; };
layout(location = 0) in vec3 position;
layout(location = 1) in vec2 corner_uv;
layout(location = 0) out vec2 uv;
invariant gl_Position;

void main() {
    uv = corner_uv;
    gl_Position = matrix * vec4(position, 1);
}
