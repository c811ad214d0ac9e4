// Light from all around: the environment and the flat ambient. Needs brdf.glsl.
#include "reflectance.glsl"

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

// What reaches this pixel's surface, once other meshes have blocked and added light: for a glossy
// lobe, and over the hemisphere.
vec3 glossy_surroundings(vec3 lobe, float roughness) {
    return surroundings(lobe, roughness);
}

vec3 diffuse_surroundings(vec3 normal) {
    return surroundings(normal, 1.0);
}

vec3 ambient_light(Surface s) {
    Reflectance r = reflectance_of(s);
    vec3 lobe = lobe_direction(s.normal, s.to_eye, s.roughness);
    vec3 light = r.mirrored * glossy_surroundings(lobe, s.roughness) +
                 (r.scattered + r.sheen) * diffuse_surroundings(s.normal);
#ifdef CLEARCOAT
    lobe = lobe_direction(s.coat_normal, s.to_eye, s.coat_roughness);
    light += r.coat * glossy_surroundings(lobe, s.coat_roughness);
#endif
    return light * s.occlusion;
}
