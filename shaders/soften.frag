// Blurs bounced light more widely than smooth.frag, since few rays meet a small bright source:
// across the picture, and in the last step up it.
#include "frame.glsl"
#include "pixel.glsl"
#include "surroundings.glsl"
#include "occlusion.glsl"

uniform sampler2DArray source;

in vec2 v_place;
out vec4 result[4];

#ifdef LAST_STEP
const ivec2 STEP = ivec2(0, 2);
#else
const ivec2 STEP = ivec2(2, 0);
#endif

void main() {
    ivec2 centre = ivec2(gl_FragCoord.xy), last = textureSize(source, 0).xy - 1;
    for (int layer = 0; layer < 4; layer++)
        result[layer] = texelFetch(source, ivec3(centre, layer), 0);
    vec4 face = result[FACE_LAYER], sum = result[1];
    if (face.w == 0.0)
        return;
    vec3 position = position_at(v_place, face.w);
    float total = 1.0;
    for (int i = 1; i <= 8; i++) {
        int away = (i + 1) / 2;
        ivec2 texel = clamp(centre + STEP * (i % 2 == 0 ? away : -away), ivec2(0), last);
        float weight = likeness(source, texel, position, face.xyz) * (1.0 - 0.2 * float(away));
        sum += texelFetch(source, ivec3(texel, 1), 0) * weight;
        total += weight;
    }
    sum /= total;
    // As far as it only makes up for blocked light, it stays as sharp as that is.
    vec3 usual = min(sum.rgb / max(sum.a, 1e-20), surroundings(face.xyz, 1.0));
    result[1].rgb = max(sum.rgb + (result[1].a - sum.a) * usual, 0.0);
}
