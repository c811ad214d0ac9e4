// Patchy moss, which fades into the night at the back of the clearing.
void surface(inout Surface s) {
    vec2 p = s.position.xz, waves = sin(p * 1.3 + 1.6 * sin(p.yx * 0.9));
    float far = smoothstep(3.0, 10.0, length(p));
    s.color = mix(vec3(0.02, 0.13, 0.11), vec3(0.06, 0.2, 0.1), 0.5 + 0.25 * (waves.x + waves.y));
    s.color *= 1.0 - 0.8 * far;
    s.emissive = vec3(0.018, 0.045, 0.13) * far;
}
