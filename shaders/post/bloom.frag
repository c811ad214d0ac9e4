// One step of bloom's blur, to half, twice or the same size. It keeps the sum of the light.
uniform sampler2D source;

in vec2 v_place;
out vec4 result;

void main() {
    vec2 reach = 0.75 / vec2(textureSize(source, 0));
    vec3 glow = 0.25 * (textureLod(source, v_place + reach, 0.0).rgb +
                        textureLod(source, v_place - reach, 0.0).rgb +
                        textureLod(source, v_place + vec2(reach.x, -reach.y), 0.0).rgb +
                        textureLod(source, v_place - vec2(reach.x, -reach.y), 0.0).rgb);
    result = vec4(glow, 1.0);
}
