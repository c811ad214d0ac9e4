// A paper lantern, brightest by its flame.
void surface(inout Surface s) {
    s.color = mix(vec3(1.0, 0.9, 0.5), vec3(1.0, 0.3, 0.08), s.local_position.y + 0.5);
}
