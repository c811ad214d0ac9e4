// A ball of glowing gas: brightest where the eye looks through the most of it.
void surface(inout Surface s) {
    float depth = max(dot(s.normal, s.to_eye), 0.0);
    s.emissive *= 0.12 + 0.5 * pow(depth, 3.0) + 3.0 * pow(depth, 24.0);
}
