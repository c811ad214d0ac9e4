// The surroundings as engine/render/gi/sky_table.h holds them: their radiance, and then their irradiance.
#include "lib/frame.glsl"
#include "lib/octahedral.glsl"
#include "lib/surroundings.glsl"

out vec4 result;

const float SIDE = 128.0, IRRADIANCE_SIDE = 17.0;
#if defined(ENVIRONMENT) && ENVIRONMENT == 1
const int TAPS = 5; // Each way, so that no texel of a sun is missed.
#else
const int TAPS = 1;
#endif

void main() {
    vec2 texel = floor(gl_FragCoord.xy);
    vec3 sum = vec3(0.0);
    for (int i = 0; i < TAPS * TAPS; i++)
        sum += surroundings(from_octahedral((texel + (vec2(i % TAPS, i / TAPS) + 0.5) / TAPS) / SIDE), 0.0);
    vec2 place = min((texel - vec2(0.0, SIDE)) / (IRRADIANCE_SIDE - 1.0), 1.0);
    result = vec4(texel.y < SIDE ? sum / (TAPS * TAPS) : irradiance(from_octahedral(place)), 0.0);
}
