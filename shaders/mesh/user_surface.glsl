// Calls a scene's own surface function, whose text follows all of ours. There, `Surface` and
// `surface` stand for the names below: see engine/render/shader/user_source.h. docs/materials.md promises
// the members, so no global or macro of the mesh shader may have a member's name.
// Needs material.glsl.
#ifdef USER_SURFACE
#include "lib/loop_guard.glsl"

struct user_Surface {
    vec3 position, local_position, to_eye, tangent, bitangent;
    vec2 uv;
    float time;
    vec3 normal, color, emissive;
    float alpha, roughness, metallic;
};

void user_surface(inout user_Surface s);

// Whatever it returns, lighting gets values that it can use.
vec3 usable(vec3 v, float most) {
    return clamp(mix(v, vec3(0.0), isnan(v)), 0.0, most);
}

void apply_user_surface(inout Surface s, inout vec4 color) {
    mat3 axes = tangent_frame(smooth_normal());
    user_Surface own = user_Surface(s.position + frame.eye, v_local_position, s.to_eye,
                                  facing(axes[0]), facing(axes[1]), v_uv, frame.time, s.normal,
                                  s.color, s.emissive, color.a, s.roughness, s.metallic);
    user_surface(own);
#ifdef MAX_LOOP_ROUNDS
    report_runaway();
#endif
    float length2 = dot(own.normal, own.normal);
    s.normal = length2 > 1e-30 && length2 < 1e30 ? own.normal * inversesqrt(length2) : s.normal;
    s.color = usable(own.color, 1.0);
    s.emissive = usable(own.emissive, 1e9);
    vec3 finish = usable(vec3(own.roughness, own.metallic, own.alpha), 1.0);
    s.roughness = finish.x;
    s.metallic = finish.y;
    color = vec4(s.color, finish.z);
}
#endif
