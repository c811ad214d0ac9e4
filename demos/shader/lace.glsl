// Six waves cross a sphere, along the axes of an icosahedron. The contours of their sum are lace.
uniform float detail = 24.0;
uniform float metal = 0.5;
uniform float phase = 0.0;
uniform vec3 ember = vec3(1.0, 0.4, 0.1);

const float A = 0.5257, B = 0.8507; // Try 0.0 for A: the flowers become a grid.

float waves(vec3 p) {
    vec3 one = cos(detail * (A * p + B * p.yzx));
    vec3 other = cos(detail * (A * p - B * p.yzx));
    return dot(one + other, vec3(1.0));
}

void surface(inout Surface s) {
    float level = 0.3 * waves(normalize(s.local_position)) + 0.25 * phase;

    // From 0 along the middle of a ribbon to 1 at its edge. Beyond that is a hole.
    float across = abs(2.0 * fract(level) - 1.0) / metal;
    s.alpha = step(across, 1.0);

    // The edges are red hot. Try 20.0 for 0.6.
    s.emissive = ember * ember * 0.6 * pow(min(across, 1.0), 4.0);
}
