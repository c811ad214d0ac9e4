// Averages the scene's samples in linear light, and lays bloom over them.
#include "lib/color.glsl"
#include "lib/noise.glsl"
#include "post/samples.glsl"

uniform sampler2D glow;

in vec2 v_place;
out vec4 result;

void main() {
    vec4 color = mean_of_samples(ivec2(gl_FragCoord.xy));
    vec3 dither = vec3(0.0);
#ifdef BLOOM
    // A screen blend never clips, and keeps colours premultiplied.
    vec3 root = textureLod(glow, v_place, 0.0).rgb, light = root * root;
    color += vec4(light, max(max(light.r, light.g), light.b)) * (1.0 - color);
    dither = min(light * 2000.0, 1.0) * step(color.rgb, vec3(0.25)) * ((pixel_noise() - 0.5) * (0.88 / 255.0));
#endif
    result = vec4(linear_to_srgb(color.rgb) + dither, color.a);
}
