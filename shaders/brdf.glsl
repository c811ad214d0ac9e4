// The metallic-roughness BRDF of glTF 2.0, appendix B: GGX, height-correlated Smith, Schlick's
// Fresnel, and a Lambertian base. Needs frame.glsl and surface.glsl.
const float DIELECTRIC_F0 = 0.04;
const float MIN_ROUGHNESS = 0.045; // A perfect mirror would show no highlight of a point.

// What all lights share.
struct Brdf {
    vec3 normal, to_eye;
    vec3 diffuse, f0;
    float alpha2, n_dot_v, view_shadowing;
};

Brdf brdf_of(Surface s) {
    float roughness = max(s.roughness, MIN_ROUGHNESS);
    float alpha2 = (roughness * roughness) * (roughness * roughness);
    float n_dot_v = max(abs(dot(s.normal, s.to_eye)), 1e-4);
    return Brdf(s.normal, s.to_eye, s.color * ((1.0 - s.metallic) * (1.0 - DIELECTRIC_F0) / PI),
                mix(vec3(DIELECTRIC_F0), s.color, s.metallic), alpha2, n_dot_v,
                sqrt(mix(n_dot_v * n_dot_v, 1.0, alpha2)));
}

// The radiance that one lux from the unit direction `to_light` sends to the eye.
vec3 brdf_reflect(Brdf b, vec3 to_light) {
    float n_dot_l = max(dot(b.normal, to_light), 0.0);
    vec3 halfway = to_light + b.to_eye;
    float length2 = max(dot(halfway, halfway), 1e-12);
    float n_dot_h = dot(b.normal, halfway);

    float spread = mix(1.0, b.alpha2, min(n_dot_h * n_dot_h / length2, 1.0));
    float shadowing = n_dot_l * b.view_shadowing +
                      b.n_dot_v * sqrt(mix(n_dot_l * n_dot_l, 1.0, b.alpha2));
    float specular = b.alpha2 * (0.5 / PI) / (spread * spread * shadowing);

    float away = 1.0 - 0.5 * sqrt(length2); // 1 - v.h
    float grazing = (away * away) * (away * away) * away;
    return (b.diffuse + b.f0 * specular) * ((1.0 - grazing) * n_dot_l) +
           specular * grazing * n_dot_l;
}
