// The environment and the flat ambient, blurred by a roughness. Needs frame.glsl.
uniform samplerCube environment; // Prefiltered. Its roughest level is also the diffuse light.

const float ROUGHEST_LEVEL = 5.0; // ORR_PREFILTER_LEVELS - 1

vec3 surroundings(vec3 direction, float roughness) {
#ifdef ENVIRONMENT
    // The inverse of orr_prefilter_roughness.
    float level = ROUGHEST_LEVEL * roughness * (1.5 - 0.5 * roughness);
    vec3 radiance = textureLod(environment, to_environment(direction), level).rgb;
    return radiance * frame.environment_scale + frame.ambient;
#else
    return vec3(frame.ambient);
#endif
}
