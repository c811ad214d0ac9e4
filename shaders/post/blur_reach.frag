// For each tile of 16 pixels, the widest blur of what is before the focus and may spread into it;
// and the least blur of anything near.
#include "lib/frame.glsl"
#include "lib/pixel.glsl"
#include "post/lens.glsl"

out vec4 result;

void main() {
    const int STEPS = 8;
    float widest = 0.0, least = lens.z;
    for (int y = -STEPS; y <= STEPS; y++) {
        for (int x = -STEPS; x <= STEPS; x++) {
            vec2 off = vec2(x, y) * (lens.z + 16.0) / float(STEPS);
            ivec2 pixel = ivec2(clamp(gl_FragCoord.xy * 16.0 + off, vec2(0.0), frame.picture_size - 1.0));
            float blur = -blur_at(texelFetch(rest, pixel, 0).a);
            least = min(least, abs(blur));
            widest = max(widest, length(off) < blur + 24.0 ? blur : 0.0);
        }
    }
    result = vec4(widest, least, 0.0, 0.0);
}
