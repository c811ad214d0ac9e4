// Colours stay sRGB-encoded throughout, as interfaces are designed.
uniform sampler2D source;

in vec2 v_uv;
in vec4 v_color;
out vec4 result;

void main() {
    vec4 color = v_color * texture(source, v_uv);
    result = vec4(color.rgb * color.a, color.a);
}
