// Shallow water over winding sandbanks.
uniform vec3 deep = vec3(0.002, 0.035, 0.1);
uniform vec3 shallow = vec3(0.005, 0.3, 0.33);
uniform vec3 sand = vec3(0.8, 0.7, 0.52);

void surface(inout Surface s) {
    vec2 p = s.position.xz / 24.0;
    for (float i = 1.0; i < 30.0; i *= 2.1)
        p += 0.36 / i * sin(i * 1.3 * p.yx + vec2(2.0, 5.0) * i);
    float r = length(p);
    float ground = max(1.22 - 0.62 * r, 0.42 + 0.25 * sin(p.x * 0.7) + 0.25 * sin(p.y * 0.9) + 0.2 * smoothstep(3.0, 7.0, r) - 0.3 * smoothstep(4.5, 2.0, r));
    float surf = smoothstep(0.8, 1.0, sin(ground * 110.0 - s.time * 1.5)) * smoothstep(0.75, 1.0, ground);
    vec2 q = s.position.xz * 1.1 + 9.0 * p;
    float ripple = sin(q.x + 1.5 * sin(q.y * 1.3 + s.time)) * sin(q.y + 1.5 * sin(q.x * 0.7 - s.time));
    s.color = mix(deep, shallow, smoothstep(0.0, 0.85, ground + 0.025 * ripple));
    s.color = mix(s.color, vec3(0.35, 0.65, 0.55), smoothstep(0.68, 1.05, ground)) + 0.25 * surf;
    s.color = mix(s.color, sand, smoothstep(0.99, 1.01, ground));
    s.roughness = 0.5;
}
