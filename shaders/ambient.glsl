// Light from all around: the environment and the flat ambient. It is Karis's split sum (2013), with
// the multiple scattering of Fdez-Aguera (2019). Needs brdf.glsl.
uniform samplerCube environment; // Prefiltered. Its roughest level is also the diffuse light.
uniform sampler2D brdf_table;    // By sqrt(n.v) and roughness: a factor of f0, and an offset.

const float ROUGHEST_LEVEL = 5.0; // ORR_PREFILTER_LEVELS - 1
const float BRDF_TABLE_SIZE = 32.0;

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

// What leaves the microfacets after more than one bounce, for each unit that leaves after one.
vec3 later_bounces(vec3 f0, float missing) {
    vec3 again = mix(f0, vec3(1.0), 1.0 / 21.0) * missing;
    return again / (1.0 - again);
}

vec3 ambient_light(Surface s) {
    float n_dot_v = dot(s.normal, s.to_eye);
    vec2 place = vec2(sqrt(abs(n_dot_v)), s.roughness) * (BRDF_TABLE_SIZE - 1.0) + 0.5;
    vec2 split = textureLod(brdf_table, place / BRDF_TABLE_SIZE, 0.0).xy;
    float missing = 1.0 - split.x - split.y;

    // The metal and the dielectric each conserve energy, and so does any mix of the two.
    vec3 metal = s.color * split.x + split.y;
    vec3 gloss = vec3(DIELECTRIC_F0 * split.x + split.y);
    vec3 scattered_gloss = gloss * later_bounces(vec3(DIELECTRIC_F0), missing);
    vec3 mirrored = mix(gloss, metal, s.metallic);
    vec3 scattered = mix(scattered_gloss + s.color * (1.0 - gloss - scattered_gloss),
                         metal * later_bounces(s.color, missing), s.metallic);

    // A rough lobe leans towards the normal (Lagarde and de Rousiers, 2014).
    float alpha = s.roughness * s.roughness, smoothness = max(1.0 - alpha, 0.0);
    vec3 lobe = mix(s.normal, 2.0 * n_dot_v * s.normal - s.to_eye,
                    smoothness * (sqrt(smoothness) + alpha));
    return (mirrored * glossy_surroundings(lobe, s.roughness) +
            scattered * diffuse_surroundings(s.normal)) * s.occlusion;
}
