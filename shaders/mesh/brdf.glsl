// The metallic-roughness BRDF of glTF 2.0, appendix B: GGX, height-correlated Smith, Schlick's
// Fresnel, and a Lambertian base. Over it lie the layers of the KHR_materials_ extensions. Needs
// frame.glsl and surface.glsl.
#ifdef MIRRORS
const float MIN_ROUGHNESS = 0.025; // Beside sharp reflections, a wider highlight would stand out.
#else
const float MIN_ROUGHNESS = 0.045; // A perfect mirror would show no highlight of a point.
#endif
const float MIN_SHEEN_ROUGHNESS = 0.07;
const float BRDF_TABLE_SIZE = 32.0;

uniform sampler2D brdf_table;

// What one bounce reflects of a uniform light: GGX's factors of f0 and of f90 or, in the table's
// second half, the sheen's.
vec2 albedos(float n_dot_v, float roughness, bool of_sheen) {
    float root = sqrt(min(abs(n_dot_v), 1.0));
#ifdef MATT // A fit of the table's last row, to within 0.003.
    if (!of_sheen)
        return vec2(0.97054, 0.05004) + root * (vec2(-0.48878, -0.06219) + root * (vec2(-1.29815, -0.13803) +
               root * (vec2(1.84229, 0.27354) + root * vec2(-0.72070, -0.12362))));
#endif
    vec2 place = vec2(root, roughness) * (BRDF_TABLE_SIZE - 1.0) + 0.5;
    place.y += of_sheen ? BRDF_TABLE_SIZE : 0.0;
    return textureLod(brdf_table, place / (vec2(1.0, 2.0) * BRDF_TABLE_SIZE), 0.0).xy;
}

float schlick(float cosine) {
    float away = 1.0 - cosine;
    return (away * away) * (away * away) * away;
}

// A GGX surface as the eye sees it.
struct Lobe {
    vec3 normal;
    float alpha2, n_dot_v, view_shadowing;
};

Lobe lobe_of(Surface s, vec3 normal, float roughness) {
    roughness = max(roughness, MIN_ROUGHNESS);
    float alpha2 = max((roughness * roughness) * (roughness * roughness), s.normal_variance);
    float n_dot_v = max(abs(dot(normal, s.to_eye)), 1e-4);
    return Lobe(normal, alpha2, n_dot_v, sqrt(mix(n_dot_v * n_dot_v, 1.0, alpha2)));
}

// Distribution times visibility. `halfway` is of any length, whose square is `length2`.
float lobe_strength(Lobe lobe, float n_dot_l, vec3 halfway, float length2) {
    float n_dot_h = dot(lobe.normal, halfway);
    float spread = mix(1.0, lobe.alpha2, min(n_dot_h * n_dot_h / length2, 1.0));
    float shadowing = n_dot_l * lobe.view_shadowing +
                      lobe.n_dot_v * sqrt(mix(n_dot_l * n_dot_l, 1.0, lobe.alpha2));
    return lobe.alpha2 * (0.5 / PI) / (spread * spread * shadowing);
}

#ifdef ANISOTROPY
// The same, with `alpha2` across the grain and more along it. `halfway` is as above.
float grained_strength(Lobe lobe, vec3 grain, float anisotropy, vec3 to_eye, vec3 to_light, vec3 halfway, float length2) {
    float across = sqrt(lobe.alpha2), along = mix(across, 1.0, anisotropy * anisotropy);
    mat3 axes = mat3(grain, cross(lobe.normal, grain), lobe.normal);
    vec3 alphas = vec3(along, across, 1.0), h = halfway * axes / alphas;
    float spread = max(dot(h, h) / length2, 1e-6), n_dot_l = max(dot(lobe.normal, to_light), 0.0);
    float shadowing = n_dot_l * length(to_eye * axes * alphas) + lobe.n_dot_v * length(to_light * axes * alphas);
    return (0.5 / PI) / (along * across * spread * spread * max(shadowing, 1e-8));
}
#endif

#ifdef CLEARCOAT
// The share of the light that the coat takes from all that is below it.
float coat_fresnel(Surface s) {
    return s.coat * mix(DIELECTRIC_F0, 1.0, schlick(min(abs(dot(s.coat_normal, s.to_eye)), 1.0)));
}
#endif

#ifdef SHEEN
// The fit of Conty and Kulla (2017). engine/render/resources/brdf_table.c integrates the same.
float sheen_shadowing(float cosine, float alpha) {
    float t = (1.0 - alpha) * (1.0 - alpha);
    vec2 x = vec2(min(cosine, 1.0 - cosine), 0.5);
    vec2 fit = mix(21.5473, 25.3245, t) /
                   (1.0 + mix(3.82987, 3.32435, t) *
                              pow(max(x, 1e-8), vec2(mix(0.19823, 0.16801, t)))) -
               mix(1.97760, 1.27393, t) * x - mix(4.32054, 4.85967, t);
    return exp(cosine < 0.5 ? fit.x : 2.0 * fit.y - fit.x);
}
#endif

#ifdef TRANSMISSION
// Microfacets blur what is behind them only as far as they bend light.
float refracted_roughness(Surface s) {
    return s.roughness * sqrt(clamp(s.ior * 2.0 - 2.0, 0.0, 1.0));
}
#endif

// What all lights share.
struct Brdf {
    Lobe gloss;
    vec3 to_eye;
    vec3 diffuse, grazing_diffuse; // Fresnel's weight goes from the first of each to the second.
    vec3 f0;
    float f90;
#ifdef ANISOTROPY
    vec3 grain;
    float anisotropy;
#endif
#ifdef CLEARCOAT
    Lobe coat;
    float coat_share;
#endif
#ifdef SHEEN
    vec3 sheen;
    float sheen_alpha, sheen_view_shadowing, below_sheen;
#endif
#ifdef TRANSMISSION
    Lobe through;
    vec3 transmitted;
#endif
};

Brdf brdf_of(Surface s) {
    Brdf b;
    b.gloss = lobe_of(s, s.normal, s.roughness);
    b.to_eye = s.to_eye;
    vec3 body = s.color * (1.0 - s.metallic);
#ifdef TRANSMISSION
    b.through = lobe_of(s, s.normal, refracted_roughness(s));
    b.transmitted = body * s.unabsorbed * s.transmission *
                    (1.0 - mix(brightest(s.f0), s.f90, schlick(b.gloss.n_dot_v)));
    body *= 1.0 - s.transmission;
#endif
    b.diffuse = body * ((1.0 - brightest(s.f0)) / PI);
    b.grazing_diffuse = body * ((1.0 - s.f90) / PI);
    b.f0 = mix(s.f0, metal_color(s), s.metallic);
    b.f90 = mix(s.f90, 1.0, s.metallic);
#ifdef ANISOTROPY
    b.grain = grain_of(s);
    b.anisotropy = s.anisotropy;
#endif
#ifdef CLEARCOAT
    b.coat = lobe_of(s, s.coat_normal, s.coat_roughness);
    b.coat_share = coat_fresnel(s);
#endif
#ifdef SHEEN
    float sheen_roughness = max(s.sheen_roughness, MIN_SHEEN_ROUGHNESS);
    b.sheen = s.sheen;
    b.sheen_alpha = sheen_roughness * sheen_roughness;
    b.sheen_view_shadowing = sheen_shadowing(b.gloss.n_dot_v, b.sheen_alpha);
    b.below_sheen = 1.0 - brightest(s.sheen) * albedos(b.gloss.n_dot_v, s.sheen_roughness, true).x;
#endif
    return b;
}

// For a light whose radius is `size` for each metre away.
Brdf widened(Brdf b, float size) {
#ifdef SIZED_LIGHTS
    float variance = 0.12 * size * size;
    b.gloss.alpha2 = min(b.gloss.alpha2 + variance, 1.0);
#ifdef CLEARCOAT
    b.coat.alpha2 = min(b.coat.alpha2 + variance, 1.0);
#endif
#endif
    return b;
}

// The radiance that one lux from the unit direction `to_light` sends to the eye.
vec3 brdf_reflect(Brdf b, vec3 to_light) {
    float cosine = dot(b.gloss.normal, to_light), n_dot_l = max(cosine, 0.0);
    vec3 halfway = to_light + b.to_eye;
    float length2 = max(dot(halfway, halfway), 1e-12);
#ifdef ANISOTROPY
    float specular = grained_strength(b.gloss, b.grain, b.anisotropy, b.to_eye, to_light, halfway, length2);
#else
    float specular = lobe_strength(b.gloss, n_dot_l, halfway, length2);
#endif
    float grazing = schlick(0.5 * sqrt(length2));
    vec3 light = (b.diffuse + b.f0 * specular) * ((1.0 - grazing) * n_dot_l);
#ifdef LAYERS
    light += (b.grazing_diffuse + b.f90 * specular) * (grazing * n_dot_l);
#else
    light += specular * grazing * n_dot_l;
#endif

#ifdef TRANSMISSION
    // A light behind shines through as its mirror image in front would reflect.
    vec3 mirrored = halfway - 2.0 * cosine * b.gloss.normal;
    float behind = max(-cosine, 0.0);
    light += b.transmitted * behind *
             lobe_strength(b.through, behind, mirrored, max(dot(mirrored, mirrored), 1e-12));
#endif
#ifdef SHEEN
    float n_dot_h = dot(b.gloss.normal, halfway), sharpness = 1.0 / b.sheen_alpha;
    float fibres = (2.0 + sharpness) / (2.0 * PI) *
                   pow(max(1.0 - n_dot_h * n_dot_h / length2, 1e-8), 0.5 * sharpness);
    float shadowing = 1.0 + b.sheen_view_shadowing + sheen_shadowing(n_dot_l, b.sheen_alpha);
    light = light * b.below_sheen +
            b.sheen * (cosine > 0.0 ? fibres / (4.0 * b.gloss.n_dot_v * shadowing) : 0.0);
#endif
#ifdef CLEARCOAT
    float on_coat = max(dot(b.coat.normal, to_light), 0.0);
    light = mix(light, vec3(lobe_strength(b.coat, on_coat, halfway, length2) * on_coat),
                b.coat_share);
#endif
    return light;
}
