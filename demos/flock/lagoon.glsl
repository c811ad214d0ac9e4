// Shallow water over sandbanks, painted on one flat plane.
const vec3 DEEP = vec3(0.001, 0.025, 0.09), SHALLOW = vec3(0.005, 0.3, 0.33);
const vec3 SHORE = vec3(0.35, 0.65, 0.55), SAND = vec3(0.8, 0.7, 0.52);
const float TIDE = 1.0; // TRY 0.75: the water drains from the sandbanks.

void surface(inout Surface s) {
    // Waves bent by waves make the coasts wander.
    vec2 p = s.position.xz / 24.0;
    float i = 1.0;
    for (int wave = 0; wave < 5; wave++, i *= 2.1) // A count lets the driver unroll it.
        p += 0.36 / i * sin(i * 1.3 * p.yx + vec2(2.0, 5.0) * i);

    // The height of the bed, which is dry above 1: an island, a channel round it, and far banks.
    float r = length(p);
    float banks = 0.12 + 0.25 * (sin(p.x * 0.7) + sin(p.y * 0.9));
    banks += 0.3 * smoothstep(2.0, 4.5, r) + 0.2 * smoothstep(3.0, 7.0, r);
    float bed = max(1.22 - 0.62 * r, banks) + 1.0 - TIDE;

    vec2 q = s.position.xz * 1.1 + 9.0 * p;
    q += 1.5 * sin(q.yx * vec2(1.3, 0.7) + s.time);
    float ripple = 0.03 * sin(q.x) * sin(q.y);
    float surf = smoothstep(0.8, 1.0, sin(bed * 110.0 - s.time * 1.5)) * smoothstep(0.75, 1.0, bed);

    s.color = mix(DEEP, SHALLOW, smoothstep(-0.15, 0.9, bed + ripple));
    s.color = mix(s.color, SHORE, smoothstep(0.68, 1.05, bed)) + 0.25 * surf;
    s.color = mix(s.color, SAND, smoothstep(0.99, 1.01, bed));
}
