// Averages the scene's samples in linear light, and lays bloom over them.
#include "lib/color.glsl"
#include "post/samples.glsl"

uniform sampler2D glow;

in vec2 v_place;
out vec4 result;

void main() {
    vec4 color = mean_of_samples(ivec2(gl_FragCoord.xy));
#ifdef BLOOM
    // A screen blend never clips, and keeps colours premultiplied.
    vec3 light = 1.0 - exp(-textureLod(glow, v_place, 0.0).rgb);
    color += vec4(light, max(max(light.r, light.g), light.b)) * (1.0 - color);
#endif
    result = vec4(linear_to_srgb(color.rgb), color.a);
}
