// The environment and the flat ambient, blurred by a roughness. Needs frame.glsl and octahedral.glsl.
// Prefiltered, as engine/render/resources/prefilter.h lays it out. Its roughest level is also the
// diffuse light.
#ifdef ENVIRONMENT
// ORR_PREFILTER_LEVELS - 1 and ORR_PREFILTER_SIDE. The physical sky has half that side.
const float ROUGHEST_LEVEL = 5.0, ENVIRONMENT_SIDE = 640.0 / ENVIRONMENT;
#endif

#if defined(ENVIRONMENT) && defined(FOOTPRINTS)
uniform isamplerBuffer environment; // Squares of four RGB9E5 texels, by level and row.

vec3 environment_level(vec2 place, float side) {
    vec2 texel = place * (side - 2.0), corner = floor(texel), far = texel - corner, near = 1.0 - far;
    float first = (ENVIRONMENT_SIDE * ENVIRONMENT_SIDE - side * side) * (4.0 / 3.0) + 0.5;
    ivec4 words = texelFetch(environment, int(corner.y * side + (corner.x + first)));
    vec4 weights = vec4(near.x, far.x, near.x, far.x) * vec4(near.yy, far.yy);
    weights *= uintBitsToFloat((uvec4(words) >> 4 & 31u << 23) + (127u - 24u << 23));
    return vec3(dot(vec4(words & 511), weights), dot(vec4(words & 511 << 9), weights),
                dot(vec4(words & 511 << 18), weights)) * vec3(1.0, exp2(-9.0), exp2(-18.0));
}
#elif defined(ENVIRONMENT)
uniform sampler2D environment;

vec3 environment_level(vec2 place, float side) {
    vec2 texel = place * (side - 2.0) + vec2(2.0 * (ENVIRONMENT_SIDE - side) + 0.5, 0.5);
    return textureLod(environment, texel / (vec2(2.0, 1.0) * ENVIRONMENT_SIDE), 0.0).rgb;
}
#endif

vec3 surroundings(vec3 direction, float roughness) {
#ifdef ENVIRONMENT
    // The inverse of orr_prefilter_roughness.
    float level = ROUGHEST_LEVEL * roughness * (1.5 - 0.5 * roughness);
    int sharper = min(int(level), int(ROUGHEST_LEVEL) - 1);
    float side = ENVIRONMENT_SIDE * intBitsToFloat((127 - sharper) << 23);
    vec2 place = octahedral(to_environment(direction));
    vec3 radiance = mix(environment_level(place, side), environment_level(place, 0.5 * side),
                        level - float(sharper));
    return radiance * frame.environment_scale + frame.ambient;
#else
    return vec3(frame.ambient);
#endif
}

// The same at a roughness of 1.
vec3 irradiance(vec3 normal) {
#ifdef ENVIRONMENT
    vec3 radiance = environment_level(octahedral(to_environment(normal)),
                                      ENVIRONMENT_SIDE / exp2(ROUGHEST_LEVEL));
    return radiance * frame.environment_scale + frame.ambient;
#else
    return vec3(frame.ambient);
#endif
}
