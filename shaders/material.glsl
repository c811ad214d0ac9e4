// From a material's values and maps to a Surface. Needs varyings.glsl and surface.glsl.
#include "maps.glsl"

uniform sampler2D color_map;
uniform sampler2D normal_map;
uniform sampler2D metallic_roughness_map;
uniform sampler2D roughness_map;
uniform sampler2D metallic_map;
uniform sampler2D occlusion_map;
uniform sampler2D emissive_map;

vec4 material_color() {
    vec4 color = v_color;
#ifdef VERTEX_COLORS
    color *= v_vertex_color;
#endif
#ifdef COLOR_MAP
    color *= read_map(color_map, v_uv);
#endif
    return color;
}

#ifndef UNLIT
vec3 material_normal(vec3 to_eye) {
    vec3 normal = normalize(v_normal + to_eye * 1e-15); // A zero normal faces the eye.
#ifdef NORMAL_MAP
    vec3 tangent = v_tangent.xyz - normal * dot(normal, v_tangent.xyz);
    tangent *= inversesqrt(max(dot(tangent, tangent), 1e-20));
    vec3 bitangent = cross(normal, tangent) * (v_tangent.w < 0.0 ? -1.0 : 1.0);
    vec3 bump = read_map(normal_map, v_uv).xyz * 2.0 - 1.0;
    normal = normalize(mat3(tangent, bitangent, normal) * bump + normal * 1e-6);
#endif
#ifdef DOUBLE_SIDED
    normal = gl_FrontFacing ? normal : -normal;
#endif
    return normal;
}

Surface material_surface(vec3 color) {
    vec3 to_eye = -normalize(v_position);
    Surface s = Surface(v_position, to_eye, material_normal(to_eye), color, vec3(0.0),
                        v_finish.x, v_finish.y, 1.0);
#ifdef METALLIC_ROUGHNESS_MAP
    vec3 finish = read_map(metallic_roughness_map, v_uv).rgb;
    s.roughness *= finish.g;
    s.metallic *= finish.b;
#endif
#ifdef ROUGHNESS_MAP
    s.roughness *= read_map(roughness_map, v_uv).g;
#endif
#ifdef METALLIC_MAP
    s.metallic *= read_map(metallic_map, v_uv).b;
#endif
#ifdef OCCLUSION_MAP
    s.occlusion = read_map(occlusion_map, v_uv).r;
#endif
#ifdef EMISSIVE
    s.emissive = v_emissive;
#ifdef EMISSIVE_MAP
    s.emissive *= read_map(emissive_map, v_uv).rgb;
#endif
#endif
    return s;
}
#endif
