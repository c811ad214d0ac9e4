// Gusts roll across the field, and each blade flutters by itself. The tip moves most.
uniform float wind = 0.5;

void vertex(inout Vertex v) {
    vec2 field = v.world_position.xz;
    float gust = 0.55 + 0.45 * sin(0.9 * field.x - 2.2 * v.time + 1.6 * sin(0.45 * field.y));
    float flutter = 0.12 * sin(7.0 * v.time + 40.0 * v.uv.x);
    float bend = wind * (gust + flutter) * v.uv.y;
    v.position.x += v.position.y * sin(bend);
    v.position.y *= cos(bend);
    v.normal = normalize(v.normal + vec3(0.7 * bend, 0.0, 0.0));
}
