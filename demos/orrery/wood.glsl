// Varnished wood, with its grain along X. The material's colour is that of the paler wood.
float hash(ivec2 cell) {
    uint n = uint(cell.x) * 1597334677u ^ uint(cell.y) * 3812015801u;
    return float((n ^ n >> 15) * 2246822519u >> 8) / 16777216.0;
}

float blotches(vec2 p) {
    ivec2 cell = ivec2(floor(p));
    vec2 t = smoothstep(0.0, 1.0, fract(p));
    return mix(mix(hash(cell), hash(cell + ivec2(1, 0)), t.x),
               mix(hash(cell + ivec2(0, 1)), hash(cell + 1), t.x), t.y);
}

void surface(inout Surface s) {
    vec2 p = vec2(s.position.x, s.position.z + 2.0 * s.position.y);
    float figure = blotches(p * vec2(0.35, 1.1));
    float across = p.y + 0.55 * figure;
    float streaks = blotches(vec2(0.5 * p.x, 7.0 * across));
    float ring = fract(9.0 * across + 1.2 * streaks); // Each year's growth darkens, then stops.
    float pores = blotches(vec2(7.0 * p.x, 60.0 * p.y));
    float fine = 0.5 * pores - ring * ring * (1.0 - smoothstep(0.8, 1.0, ring));
    fine *= 1.0 - smoothstep(0.0, 0.06, fwidth(across)); // Too fine to see, it fades.
    s.color *= 0.5 + 0.3 * figure + 0.35 * streaks + 0.55 * fine;

    // Little light gets in beside the case, which stands at the origin.
    float beside = length(s.position.xz) + 4.0 * (s.position.y + 0.42);
    s.color *= 0.1 + 0.9 * smoothstep(2.1, 2.9, beside);
    s.roughness -= 0.1 * fine;
}
