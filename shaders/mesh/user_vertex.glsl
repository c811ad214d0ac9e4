// Calls a scene's own vertex function, as user_surface.glsl does its surface. Needs frame.glsl.
#ifdef USER_VERTEX
#include "lib/color.glsl"
#include "lib/loop_guard.glsl"

struct user_Vertex {
    vec3 position, normal;
    vec2 uv;
    float time;
    vec3 world_position;
};

void user_vertex(inout user_Vertex v);

void apply_user_vertex(mat3x4 rows, inout vec3 place, inout vec3 outward, inout vec2 texel) {
    user_Vertex own = user_Vertex(place, outward, texel, frame.time, vec4(place, 1.0) * rows);
    user_vertex(own);
#ifdef MAX_LOOP_ROUNDS
    report_runaway();
#endif
    place = own.position;
    outward = own.normal;
    texel = own.uv;
}
#endif
