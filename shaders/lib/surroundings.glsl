// The environment and the flat ambient, blurred by a roughness. Needs frame.glsl.
// Prefiltered, as engine/render/resources/prefilter.h lays it out. Its roughest level is also the
// diffuse light.
uniform sampler2D environment;

const float ROUGHEST_LEVEL = 5.0, ENVIRONMENT_SIDE = 640.0; // ORR_PREFILTER_LEVELS - 1 and _SIDE

// From 0 to 1 across an octahedral map (Engelhardt and Dachsbacher, 2008), with +Y in the middle.
vec2 octahedral(vec3 direction) {
    vec2 place = direction.xz / dot(abs(direction), vec3(1.0));
    vec2 folded = (1.0 - abs(place.yx)) * mix(vec2(1.0), vec2(-1.0), lessThan(place, vec2(0.0)));
    return (direction.y < 0.0 ? folded : place) * 0.5 + 0.5;
}

vec3 environment_level(vec2 place, float side) {
    vec2 texel = place * (side - 2.0) + vec2(2.0 * (ENVIRONMENT_SIDE - side) + 0.5, 0.5);
    return textureLod(environment, texel / (vec2(2.0, 1.0) * ENVIRONMENT_SIDE), 0.0).rgb;
}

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
