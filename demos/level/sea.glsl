// A block of sea: pale round the island, with rings of surf, and darker down its cut side to a bed of sand.
void surface(inout Surface s) {
    vec2 p = s.position.xz;
    float shore = length(p) + 0.18 * sin(1.3 * p.x + 1.0) + 0.18 * sin(1.7 * p.y);
    float surf = smoothstep(0.86, 0.97, sin(9.0 * shore + 1.2 * s.time));
    surf *= 1.0 - smoothstep(4.8, 6.8, shore);
    surf *= smoothstep(-0.5, 0.5, sin(2.0 * p.x) + sin(2.3 * p.y));
    s.color = mix(vec3(0.1, 0.62, 0.62), vec3(0.015, 0.22, 0.42), smoothstep(4.0, 7.2, shore));
    s.color = mix(s.color, vec3(0.9), 0.9 * surf) * exp(1.1 * s.position.y);

    float bed = clamp(0.5 - (s.position.y + 0.7) / max(fwidth(s.position.y), 1e-6), 0.0, 1.0);
    s.color = mix(s.color, vec3(0.89, 0.62, 0.35), bed);
    s.roughness = mix(s.roughness, 1.0, bed);
}
