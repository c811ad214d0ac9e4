// Metal from the lathe. Its fine circular grooves draw reflections out into spokes of light, which
// is much like leaning the normal across the grooves, towards the eye.
void surface(inout Surface s) {
    float radius = length(s.local_position.xz);

    // The way out from the part's own axis, in the world: where `radius` grows fastest.
    vec3 right = dFdx(s.position), up = dFdy(s.position);
    vec3 across = dFdx(radius) * cross(up, s.normal) + dFdy(radius) * cross(s.normal, right);
    across /= length(across) + 1e-12;

    float curvature = length(fwidth(s.normal));
    float level = 1.0 - smoothstep(0.0, 0.05, curvature); // Only flat faces need it.
    s.normal += 0.25 * level * across * dot(across, s.to_eye);

    // Thin rods and teeth would glitter, so their highlights are widened to about a pixel.
    s.roughness += 0.3 * min(curvature, 1.0);
}
