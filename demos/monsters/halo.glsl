// Turns a sphere into a soft glow, which costs far less than bloom over the whole picture.
uniform float core = 0.0; // How bright a spark it has in its middle.

void surface(inout Surface s) {
    float facing = max(dot(normalize(s.normal), s.to_eye), 0.0);
    s.alpha = s.alpha * pow(facing, 8.0) + core * smoothstep(0.97, 0.99, facing);
}
