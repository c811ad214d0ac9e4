// The first step of bloom: the mean of each square of four pixels.
#include "lib/frame.glsl"
#include "post/samples.glsl"

out vec4 result;

void main() {
    ivec2 first = ivec2(gl_FragCoord.xy) * 2, last = min(first + 1, ivec2(frame.picture_size) - 1);
    result = (mean_of_samples(first) + mean_of_samples(ivec2(last.x, first.y)) +
              mean_of_samples(ivec2(first.x, last.y)) + mean_of_samples(last)) *
             (0.25 * BRIGHTEST_GLARE * frame.bloom);
}
