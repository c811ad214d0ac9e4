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
