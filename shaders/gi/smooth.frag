// Averages occlusion over the four pixels that trace.frag shares its rays among, along each surface:
// across the picture, and in the last step up it.
#include "lib/frame.glsl"
#include "lib/pixel.glsl"
#include "gi/occlusion.glsl"

uniform sampler2DArray source;

in vec2 v_place;
out vec4 result[4];

#ifdef LAST_STEP
const ivec2 STEP = ivec2(0, 1);
#else
const ivec2 STEP = ivec2(1, 0);
#endif

void main() {
    ivec2 centre = ivec2(gl_FragCoord.xy), last = textureSize(source, 0).xy - 1;
    vec4 face = texelFetch(source, ivec3(centre, FACE_LAYER), 0);
    if (face.w > 0.0) {
        vec3 position = position_at(v_place, face.w);
        float weights[5], total = 0.0;
        for (int i = 0; i < 5; i++) {
            ivec2 texel = centre + STEP * (i - 2), inside = clamp(texel, ivec2(0), last);
            weights[i] = texel == inside ? likeness(source, inside, position, face.xyz) : 0.0;
        }
        // The two ends have the same rays, and share one pixel's weight.
        float ends = 1.0 / max(weights[0] + weights[4], 1.0);
        weights[0] *= ends;
        weights[4] *= ends;
        for (int i = 0; i < 5; i++) {
            add_occlusion(source, clamp(centre + STEP * (i - 2), ivec2(0), last), weights[i]);
            total += weights[i];
        }
        scale_occlusion(1.0 / max(total, 1e-30));
    }
    result[0] = nearby.blocked;
    result[1] = nearby.bounced;
    result[2] = vec4(nearby.reflected, 0.0);
    result[FACE_LAYER] = face;
}
