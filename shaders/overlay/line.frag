// The overlay's lines in the world.
flat in vec4 v_color;
out vec4 result;

void main() {
    result = v_color;
}
