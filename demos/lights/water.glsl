// Still, dark water, with slow rings spreading from the middle.
void surface(inout Surface s) {
    vec2 p = s.position.xz;
    float r = length(p);
    float phase = 7.0 * r - 1.5 * s.time + sin(p.x * 0.9) + sin(p.y * 1.1);
    vec2 rings = 0.05 * p / (r + 0.01) * sin(phase);
    vec2 breeze = 0.025 * sin(5.0 * p.yx + 2.0 * sin(3.1 * p + s.time));
    s.normal += vec3(rings + breeze, 0.0).xzy;
}
