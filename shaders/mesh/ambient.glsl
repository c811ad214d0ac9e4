// Light from all around: the environment and the flat ambient. Needs brdf.glsl.
#include "mesh/reflectance.glsl"
#include "lib/surroundings.glsl"

// What reaches this pixel's surface, once other meshes have blocked and added light: for a glossy
// lobe, and over the hemisphere.
vec3 glossy_surroundings(vec3 lobe, float roughness) {
    vec4 meshes = vec4(nearby.reflected, nearby.blocked.a);
#ifdef MIRRORS
    meshes = mix(nearby.mirrored, meshes, smoothstep(0.08, 0.14, roughness));
#endif
    return surroundings(lobe, roughness) * (1.0 - meshes.a) + meshes.rgb;
}

vec3 diffuse_surroundings(vec3 normal) {
    return irradiance(normal) * (1.0 - nearby.blocked.rgb) + nearby.bounced;
}

#if defined(MATT)
// The roughest lobe is the diffuse one, so the compiler reads the environment once for both.
vec3 mirrored_light(Surface s) {
    return irradiance(s.normal) * (1.0 - nearby.blocked.a) + nearby.reflected;
}
#elif defined(ANISOTROPY)
// A stretched lobe is a row of round ones, each from a normal that leans along the grain. They are
// spaced as GGX's slopes are, so that each stands for as much light.
vec3 mirrored_light(Surface s) {
    const float TAPS = 7.0;
    float across = s.roughness * s.roughness, along = mix(across, 1.0, s.anisotropy * s.anisotropy);
    float stretch = sqrt(max(along * along - across * across, 0.0));
    float roughness = sqrt(max(across, 0.3 * stretch));
    vec3 grain = grain_of(s), sum = vec3(0.0);
    float total = 0.0;
    for (float tap = 0.5; tap < TAPS; tap++) {
        float share = 2.0 * tap / TAPS - 1.0;
        vec3 facet = normalize(s.normal + grain * (stretch * share * inversesqrt(1.0 - share * share)));
        vec3 lobe = lobe_direction(facet, s.to_eye, s.roughness);
        float weight = max(dot(facet, s.to_eye), 0.0) * smoothstep(-0.1, 0.3, dot(lobe, s.normal)) + 1e-4;
        sum += weight * glossy_surroundings(lobe, roughness);
        total += weight;
    }
    return sum / total;
}
#else
vec3 mirrored_light(Surface s) {
    return glossy_surroundings(lobe_direction(s.normal, s.to_eye, s.roughness), s.roughness);
}
#endif

vec3 ambient_light(Surface s) {
    Reflectance r = reflectance_of(s);
    vec3 light = r.mirrored * mirrored_light(s) + (r.scattered + r.sheen) * diffuse_surroundings(s.normal);
#ifdef CLEARCOAT
    vec3 lobe = lobe_direction(s.coat_normal, s.to_eye, s.coat_roughness);
    light += r.coat * glossy_surroundings(lobe, s.coat_roughness);
#endif
    return light * s.occlusion;
}
