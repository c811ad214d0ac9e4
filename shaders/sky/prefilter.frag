// The levels of engine/render/resources/prefilter.h, at half their side, for a sky with no sun in it.
#include "lib/frame.glsl"
#include "lib/noise.glsl"
#include "lib/octahedral.glsl"
#include "sky/panorama.glsl"

out vec4 result;

const float SIDE = 320.0;

void main() {
    vec2 texel = floor(gl_FragCoord.xy);
    float level = floor(-log2(1.0 - (texel.x + 0.5) / (2.0 * SIDE))), side = SIDE / exp2(level);
    texel.x -= 2.0 * (SIDE - side);
    vec3 normal = from_octahedral(min(texel / (side - 2.0), 1.0));
    vec3 right = normalize(cross(normal, abs(normal.y) < 0.999 ? vec3(0.0, 1.0, 0.0) : vec3(1.0, 0.0, 0.0)));
    float roughness = 1.5 - sqrt(2.25 - 0.4 * min(level, 5.0)), alpha2 = pow(roughness + 1e-6, 4.0);
    float count = level < 2.0 || level > 5.0 || texel.y >= side ? 1.0 : 6.0 * exp2(level), i = 0.0;
    vec4 sum = vec4(0.0, 0.0, 0.0, 1e-9);
    vec2 way = vec2(1.0, 0.0);
    do {
        vec2 point = count > 1.0 ? disc_point(i, count, way) : vec2(0.0);
        vec2 slope = point * sqrt(alpha2 / (1.0 - dot(point, point)));
        vec3 ray = reflect(-normal, normalize(normal + right * slope.x + cross(normal, right) * slope.y));
        sum += vec4(read_sky(ray), 1.0) * max(dot(ray, normal), 0.0);
    } while (++i < count);
    result = sum / sum.a;
}
