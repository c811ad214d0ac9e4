// Morphs, skins and places the vertices of every mesh, in every pass.
#include "lib/frame.glsl"
#define VARYING out
#include "mesh/varyings.glsl"
#include "mesh/pose.glsl"
#include "mesh/stroke.glsl"
#include "mesh/user_vertex.glsl"

// The locations are OrrAttribute's, in engine/render/resources/cache.h. The quads of a thick line
// have its other end as their normal, and their corner as their UV.
layout(location = 0) in vec3 a_position;
layout(location = 1) in vec3 a_normal;
layout(location = 2) in vec2 a_uv;
layout(location = 3) in vec4 a_tangent;
layout(location = 4) in vec4 vertex_color;
layout(location = 5) in vec2 second_uv;
// OrrInstanceData, in engine/render/geometry/batches.h.
layout(location = 8) in vec4 row0;
layout(location = 9) in vec4 row1;
layout(location = 10) in vec4 row2;
layout(location = 11) in vec4 a_color;
layout(location = 12) in vec4 emissive_cutoff;
layout(location = 13) in vec4 finish_tiling_pose;

invariant gl_Position; // Occluders, and the solid parts of blended meshes, are drawn twice.

// Scales a vector of any size to about 1. Zero stays zero.
vec3 tame(vec3 v) {
    return v / max(abs(v.x) + abs(v.y) + abs(v.z), 1e-30);
}

void main() {
    vec3 place = a_position, outward = a_normal, along = a_tangent.xyz;
    vec2 texel = a_uv;
    int pose = int(abs(finish_tiling_pose.w)) - 1;
#ifdef MORPHED
    morph(pose, place, outward, along);
#endif
#ifdef USER_VERTEX
    apply_user_vertex(mat3x4(row0, row1, row2), place, outward, texel);
#endif
#ifdef SKINNED
    mat3x4 skinned = skin(pose);
    mat3 rows = mat3(skinned);
    vec3 relative = vec4(place, 1.0) * skinned;
#else
    mat3 rows = mat3(row0.xyz, row1.xyz, row2.xyz);
    vec3 relative = place * rows + (vec3(row0.w, row1.w, row2.w) - frame.eye);
#endif
    gl_Position = frame.clip_from_relative * vec4(relative, 1.0);
#ifdef POINTS
    gl_Position = widen(gl_Position, gl_Position, vec2(0.0));
#elif defined(STROKED)
    vec3 other = a_normal;
#ifdef USER_VERTEX
    apply_user_vertex(mat3x4(row0, row1, row2), other, outward, texel);
#endif
    other = other * rows + (vec3(row0.w, row1.w, row2.w) - frame.eye);
    gl_Position = widen(gl_Position, frame.clip_from_relative * vec4(other, 1.0), a_uv);
#endif
    v_color = a_color;
#ifdef RELAY
    relay_frame();
#endif

#ifdef HAS_POSITION
    v_position = relative;
#endif
#ifdef USER_SURFACE
    v_local_position = a_position;
#endif
#ifdef HAS_SURFACE
    // Cofactors turn normals as the inverse transpose does, and still exist when a scale is zero.
    // Normalising waits for the fragment: where flattening leaves only rounding error of a normal,
    // that must stay small beside its neighbours.
    mat3 cofactors = mat3(cross(rows[1], rows[2]), cross(rows[2], rows[0]), cross(rows[0], rows[1]));
    float size = dot(abs(cofactors[0]) + abs(cofactors[1]) + abs(cofactors[2]), vec3(1.0));
    float handedness = sign(finish_tiling_pose.w);
    v_normal = outward * cofactors * (handedness / max(size, 1e-30));
#if defined(POINTS) || defined(STROKED)
    v_normal = -frame.ray_forward;
#endif
    v_finish = finish_tiling_pose.xy;
#endif
#ifdef TRANSMISSION
    v_scale = pow(abs(dot(rows[0], cofactors[0])), 1.0 / 3.0);
#endif
#ifdef TANGENTS
    v_tangent = vec4(tame(along * rows), a_tangent.w * handedness);
#endif
#ifdef TEXTURED
    v_uv = texel * finish_tiling_pose.z;
#endif
#ifdef SECOND_UVS
    v_second_uv = second_uv * finish_tiling_pose.z;
#endif
#ifdef EMISSIVE
    v_emissive = emissive_cutoff.rgb;
#endif
#ifdef VERTEX_COLORS
    v_vertex_color = vertex_color;
#endif
#ifdef ALPHA_MASK
    v_alpha_cutoff = vec2(emissive_cutoff.a, fract(dot(vec3(row0.w, row1.w, row2.w), vec3(0.3183, 0.4142, 0.6180))));
#endif
#ifdef BACK_THEN_FRONT
    v_shows_front = gl_InstanceID & 1;
#endif
}
