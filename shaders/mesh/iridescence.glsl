// A thin film over the surface, by the method of Belcour and Barla (2017). Needs material.glsl and
// brdf.glsl.
#ifdef IRIDESCENCE
// How far light that has gone `path` micrometres farther, and lost `phase`, adds to the rest, in
// linear sRGB. The eye's responses are Gaussians in wavenumber, and X has a second one.
vec3 interference(float path, vec3 phase) {
    const vec4 weights = vec4(0.8466, 1.0002, 1.0011, 0.1539);
    const vec4 peaks = vec4(1.6810, 1.7953, 2.2084, 2.2399);
    const vec4 spreads = vec4(4.3278, 9.3046, 6.6121, 4.5282) * 1e-3;
    const mat3 from_xyz = mat3(3.2406, -0.9689, 0.0557, -1.5372, 1.8758, -0.2040, -0.4986, 0.0415, 1.0570);
    float turn = 2.0 * PI * path;
    vec4 lobes = weights * cos(peaks * turn + phase.xyzx) * exp(-spreads * turn * turn);
    return from_xyz * vec3(lobes.x + lobes.w, lobes.yz);
}

// The Airy sum, to two bounces within the film.
vec3 film_reflectance(vec3 f0, float n_dot_v, float thickness) {
    float ior = mix(1.0, material.film_ior, smoothstep(0.0, 0.03, thickness));
    float inside = sqrt(max(1.0 - (1.0 - n_dot_v * n_dot_v) / (ior * ior), 0.0));
    float root_top = (ior - 1.0) / (ior + 1.0);
    float top = mix(root_top * root_top, 1.0, schlick(n_dot_v)), passed = 1.0 - top;
    vec3 root_f0 = sqrt(clamp(f0, 0.0, 0.9999)), base_ior = (1.0 + root_f0) / (1.0 - root_f0);
    vec3 root_bottom = (base_ior - ior) / (base_ior + ior);
    vec3 bottom = mix(root_bottom * root_bottom, vec3(1.0), schlick(inside));
    vec3 phase = PI + PI * step(root_bottom, vec3(0.0));
    vec3 round_trip = clamp(top * bottom, 1e-5, 0.9999);
    vec3 from_below = passed * passed * bottom / (1.0 - round_trip);
    vec3 sum = top + from_below, term = from_below - passed;
    for (float bounces = 1.0; bounces <= 2.0; bounces++) {
        term *= sqrt(round_trip);
        sum += 2.0 * term * interference(bounces * 2.0 * ior * thickness * inside, bounces * phase);
    }
    return clamp(sum, 0.0, 1.0);
}

// The f0 at which Schlick's curve gives that reflectance from where the eye is.
vec3 filmed(vec3 f0, float n_dot_v, float thickness, float share) {
    float grazing = min(schlick(n_dot_v), 0.99);
    return mix(f0, max(film_reflectance(f0, n_dot_v, thickness) - grazing, 0.0) / (1.0 - grazing), share);
}

// It needs derivatives.
void add_iridescence(inout Surface s) {
    float share = material.iridescence, thickness = material.film_thickness.y;
#ifdef IRIDESCENCE_MAP
    share *= read_slot(iridescence_map, 17).r;
#endif
#ifdef IRIDESCENCE_THICKNESS_MAP
    thickness = mix(material.film_thickness.x, thickness, read_slot(iridescence_thickness_map, 18).g);
#endif
    float n_dot_v = min(abs(dot(s.normal, s.to_eye)), 1.0);
    share *= sign(thickness);
    s.f0 = filmed(s.f0, n_dot_v, thickness * 1e-3, share);
    s.metal_f0 = filmed(s.color, n_dot_v, thickness * 1e-3, share);
}
#endif
