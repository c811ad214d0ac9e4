// A toadstool's cap, which glows in its own colour, and more in its spots.
void surface(inout Surface s) {
    vec3 p = s.local_position;
    float pattern = sin(p.x * 17.0 + 1.0) * sin(p.z * 17.0) * cos(p.y * 5.0 - 1.2);
    float spot = smoothstep(0.42, 0.46, pattern);
    s.emissive = mix(s.color * (0.7 - 0.7 * p.y), s.color * 1.5 + 0.6, spot);
    s.color *= 0.35;
}
