// Faceted ground, coloured by its height and its slope.
//
// Try editing: SNOW to 10.0, and winter comes for every player.

const float SNOW = 34.0; // Metres.

void surface(inout Surface s) {
    s.normal = normalize(cross(dFdx(s.position), dFdy(s.position)));
    s.normal *= sign(s.normal.y);
    float height = s.position.y, level = s.normal.y;
    vec3 sand = mix(vec3(0.6, 0.45, 0.27), vec3(0.92, 0.74, 0.46), smoothstep(0.1, 0.3, height));
    vec3 grass = mix(vec3(0.34, 0.46, 0.07), vec3(0.06, 0.24, 0.1), smoothstep(1.0, 14.0, height));
    s.color = mix(sand, grass, smoothstep(1.3, 1.36, height));
    s.color = mix(s.color, vec3(0.27, 0.22, 0.26), step(level, min(0.8 + 0.003 * height, height)));
    s.color = mix(s.color, vec3(0.95), step(SNOW + 14.0, height + 22.0 * level));
}
