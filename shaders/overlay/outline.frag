// The line round a mask. A pixel outside it looks for it on a ring, and the share of the ring that
// finds it grows smoothly, which antialiases the outer edge.
uniform sampler2DShadow source;

in vec2 v_place;
out vec4 result;

const vec3 COLOR = vec3(1.0, 0.62, 0.16); // sRGB
const float RADIUS = 4.9;                 // In texels.
const vec2 RING[6] = vec2[](vec2(1.0, 0.0), vec2(0.866, 0.5), vec2(0.5, 0.866), vec2(0.0, 1.0),
                            vec2(-0.5, 0.866), vec2(-0.866, 0.5));

float covered(vec2 place) {
    return texture(source, vec3(place, 0.0));
}

void main() {
    vec2 reach = RADIUS / vec2(textureSize(source, 0));
    float found = 0.0;
    for (int i = 0; i < 6; i++)
        found += covered(v_place + RING[i] * reach) + covered(v_place - RING[i] * reach);
    float alpha = min(found / 2.8, 1.0) * (1.0 - covered(v_place));
    result = vec4(COLOR * alpha, alpha);
}
