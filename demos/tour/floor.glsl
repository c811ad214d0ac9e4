// A coral sunburst, let into a dark floor with rings of brass.
float inside(float edge, float x) {
    return 1.0 - smoothstep(-1.0, 1.0, (x - edge) / max(fwidth(x), 1e-9));
}

void surface(inout Surface s) {
    float r = length(s.position.xz);
    float ray = inside(0.0, sin(20.0 * atan(s.position.z, s.position.x)));
    float ring = inside(0.025, abs(r - 3.0)) + inside(0.01, abs(r - 3.2));
    vec3 coral = mix(vec3(0.74, 0.3, 0.2), vec3(0.8, 0.38, 0.27), ray);
    s.color = mix(vec3(0.007, 0.05, 0.06), coral, inside(3.0, r));
    s.color = mix(s.color, vec3(0.9, 0.62, 0.25), ring);
}
