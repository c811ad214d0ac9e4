// Resolves the scene's linear light, as engine/render/post/develop.h tells.
#include "lib/frame.glsl"
#include "lib/noise.glsl"
#include "lib/display.glsl"
#include "post/samples.glsl"

#ifdef MSAA
uniform sampler2DMS light, depths;
const int SAMPLES = MSAA;
#else
uniform sampler2D light, depths;
const int SAMPLES = 1;
#endif
uniform vec2 depth_range;

layout(location = 0) out vec4 result;
#if !defined(BLOOM) && !defined(LINEAR_LIGHT)
layout(location = 1) out vec4 second;
#endif

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec4 color = mean_of_samples(pixel);
    vec3 mean = vec3(0.0);
    float nearest = 0.0;
    for (int i = 0; i < SAMPLES; i++) {
        mean += texelFetch(light, pixel, i).rgb / float(SAMPLES);
        nearest = max(nearest, texelFetch(depths, pixel, i).r);
    }
#ifdef ORTHOGRAPHIC
    float depth = mix(depth_range.y, depth_range.x, nearest);
#else
    float depth = 1.0 / mix(1.0 / depth_range.y, 1.0 / depth_range.x, nearest);
#endif
#ifdef RESIDUAL
    color.rgb -= display_exposed(mean);
#endif
    result = vec4(mean, color.a);
    second = vec4(color.rgb, depth);
}
