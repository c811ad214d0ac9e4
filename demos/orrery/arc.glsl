// Bends a word round the dial, whose middle is this far above it.
const float RADIUS = 1.915;

void vertex(inout Vertex v) {
    float angle = v.position.x / RADIUS, reach = RADIUS - v.position.y;
    v.position.xy = vec2(reach * sin(angle), RADIUS - reach * cos(angle));
}
