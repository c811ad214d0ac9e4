// Blurs bounced light more widely than smooth.frag, since few rays meet a small bright patch:
// across the picture, and in the last step up it.
#include "lib/frame.glsl"
#include "lib/pixel.glsl"
#include "lib/surroundings.glsl"
#include "gi/occlusion.glsl"
#include "gi/samples.glsl"

in vec2 v_place;
out vec4 result[4];

#ifdef LAST_STEP
const ivec2 STEP = ivec2(0, 1);
#else
const ivec2 STEP = ivec2(1, 0);
#endif

float sameness(vec3 a, vec3 b) {
    float contrast = length(a - b) / max(length(a + b), 1e-20);
    return 1.0 - smoothstep(0.04, 0.15, contrast);
}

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
        ivec2 texel = centre + STEP * blur_stride * (i % 2 == 0 ? away : -away);
        texel = clamp(texel, ivec2(0), last);
        float weight = likeness(source, texel, position, face.xyz) * (1.0 - 0.2 * float(away));
        vec4 other = texelFetch(source, ivec3(texel, 1), 0);
        if (blur_stride > 3) // The widest blur is for faint mottling, and spares pools of light.
            weight *= sameness(result[1].rgb, other.rgb);
        sum += other * weight;
        total += weight;
    }
    sum /= total;
    // As far as it only makes up for blocked light, it stays as sharp as that is.
    vec3 usual = min(sum.rgb / max(sum.a, 1e-20), irradiance(face.xyz));
    result[1].rgb = max(sum.rgb + (result[1].a - sum.a) * usual, 0.0);
}
