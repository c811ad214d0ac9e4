// How a surface shares out light that comes from all around. It is Karis's split sum (2013), with
// the multiple scattering of Fdez-Aguera (2019). Every layer passes on what it does not reflect,
// so that for a white surface the shares add up to 1. Needs brdf.glsl.
struct Reflectance {
    vec3 mirrored;  // Of the light around the mirror direction, as blurred by the roughness.
    vec3 scattered; // Of the light from the whole hemisphere.
    vec3 sheen;     // Likewise.
    vec3 transmitted;
    float coat;
};

// What leaves the microfacets after more than one bounce, for each unit that leaves after one.
vec3 later_bounces(vec3 f0, float f90, float missing) {
    vec3 again = mix(f0, vec3(f90), 1.0 / 21.0) * missing;
    return again / (1.0 - again);
}

Reflectance reflectance_of(Surface s) {
    float n_dot_v = dot(s.normal, s.to_eye);
    vec2 split = albedos(n_dot_v, s.roughness, false);
    float missing = 1.0 - split.x - split.y;

    // The metal and the dielectric each conserve energy, and so does any mix of the two.
    vec3 metal = metal_color(s) * split.x + split.y;
    vec3 gloss = s.f0 * split.x + s.f90 * split.y;
    vec3 scattered_gloss = gloss * later_bounces(s.f0, s.f90, missing);
    vec3 body = s.color * (1.0 - brightest(gloss + scattered_gloss));
    Reflectance r = Reflectance(mix(gloss, metal, s.metallic), vec3(0.0), vec3(0.0), vec3(0.0), 0.0);
#ifdef TRANSMISSION
    r.transmitted = body * s.unabsorbed * (s.transmission * (1.0 - s.metallic));
    body *= 1.0 - s.transmission;
#endif
    r.scattered =
        mix(scattered_gloss + body, metal * later_bounces(metal_color(s), 1.0, missing), s.metallic);

    float below = 1.0;
#ifdef SHEEN
    r.sheen = s.sheen * albedos(n_dot_v, s.sheen_roughness, true).x;
    below -= brightest(r.sheen);
#endif
#ifdef CLEARCOAT
    vec2 coat_split = albedos(dot(s.coat_normal, s.to_eye), s.coat_roughness, false);
    r.coat = s.coat * (DIELECTRIC_F0 * coat_split.x + coat_split.y);
    r.sheen *= 1.0 - r.coat;
    below *= 1.0 - r.coat;
#endif
    r.mirrored *= below;
    r.scattered *= below;
    r.transmitted *= below;
    return r;
}

// A rough lobe leans towards the normal (Lagarde and de Rousiers, 2014).
vec3 lobe_direction(vec3 normal, vec3 to_eye, float roughness) {
    float alpha = roughness * roughness, smoothness = max(1.0 - alpha, 0.0);
    return mix(normal, reflect(-to_eye, normal), smoothness * (sqrt(smoothness) + alpha));
}
