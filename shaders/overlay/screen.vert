// Flat triangles around the picture: the editor's panels.
layout(location = 0) in vec2 position; // Pixels from the top left.
layout(location = 1) in vec2 uv;
layout(location = 2) in vec4 color;

uniform vec2 screen_size;

out vec2 v_uv;
out vec4 v_color;

void main() {
    v_uv = uv;
    v_color = color;
    gl_Position = vec4((position / screen_size * 2.0 - 1.0) * vec2(1.0, -1.0), 0.5, 1.0);
}
