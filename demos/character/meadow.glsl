// Grass, with a sandy path about the planet's middle. Colours are linear light.
const float PATH = 0.3; // Half of its width, in metres.

void surface(inout Surface s) {
    vec3 p = s.local_position;
    vec3 waves = sin(p.yzx * 3.1 + 1.7 * sin(p.zxy * 2.3));
    vec3 grass = mix(vec3(0.1, 0.32, 0.12), vec3(0.28, 0.48, 0.1), 0.5 + dot(waves, vec3(0.17)));

    float size = 0.33 * fract(sin(dot(floor(p * 11.0), vec3(7, 13, 29))) * 99.0);
    float pebble = 1.0 - smoothstep(0.0, 0.03, length(fract(p * 11.0) - 0.5) - size);
    vec3 sand = mix(vec3(0.72, 0.52, 0.31), vec3(0.56, 0.38, 0.23), pebble);

    float edge = abs(p.x) - PATH + 0.025 * (waves.x + waves.y);
    grass *= 0.75 + 0.25 * smoothstep(0.0, 0.1, edge);
    s.color = mix(sand, grass, smoothstep(-0.004, 0.004, edge));
}
