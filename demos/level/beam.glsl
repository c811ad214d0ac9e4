// A cone of light in the haze: brightest at its point, and soft at its edges.
void surface(inout Surface s) {
    float along = s.local_position.y + 0.5;
    s.alpha = 0.75 * along * along * along * pow(abs(dot(normalize(s.normal), s.to_eye)), 2.0);
}
