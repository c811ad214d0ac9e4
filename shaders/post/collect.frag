// Resolves the scene's linear light, as engine/render/post/develop.h tells.
#include "lib/frame.glsl"
#include "lib/noise.glsl"
#include "lib/display.glsl"
#include "post/samples.glsl"

#ifdef MSAA
uniform sampler2DMS light, depths, other_depths;
const int SAMPLES = MSAA;
#else
uniform sampler2D light, depths, other_depths;
const int SAMPLES = 1;
#endif
uniform vec2 depth_range;
uniform float focus;

layout(location = 0) out vec4 result;
#if !defined(BLOOM) && !defined(LINEAR_LIGHT)
layout(location = 1) out vec4 second;
#endif

float levelled_at(float stored) {
    return mix(levelled(depth_range.y), levelled(depth_range.x), stored);
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec4 color = mean_of_samples(pixel);
    vec3 mean = vec3(0.0);
    float nearest = 0.0, other = 0.0;
    for (int i = 0; i < SAMPLES; i++) {
        mean += texelFetch(light, pixel, i).rgb / float(SAMPLES);
        nearest = max(nearest, texelFetch(depths, pixel, i).r);
#ifdef SECOND_DEPTH
        other = max(other, texelFetch(other_depths, pixel, i).r);
#endif
    }
    float depth = levelled_at(nearest);
#ifdef SECOND_DEPTH // Of two things in a pixel, the sharper decides its blur.
    depth = abs(levelled_at(other) - levelled(focus)) < abs(depth - levelled(focus)) ? levelled_at(other) : depth;
#endif
#ifdef RESIDUAL
    color.rgb -= display_exposed(mean);
#endif
    result = vec4(mean, color.a);
    second = vec4(color.rgb, depth);
}
