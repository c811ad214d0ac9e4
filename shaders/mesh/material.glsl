// From a material's values and maps to a Surface. Needs varyings.glsl and surface.glsl.
#include "mesh/maps.glsl"

#if defined(LAYERS) || defined(MAPPED)
// OrrMaterialBlock in engine/render/material/material_block.h mirrors it.
layout(std140) uniform Material {
    vec3 specular_f0;
    float specular;
    vec3 sheen;
    float sheen_roughness;
    vec3 absorption;
    float transmission;
    float coat, coat_roughness, coat_normal_scale, thickness;
    float normal_scale, occlusion_strength, ior, dispersion;
    vec2 grain;
    float anisotropy, padding;
    float iridescence, film_ior;
    vec2 film_thickness;
    vec4 mappings[38];
} material;
#endif

uniform sampler2D color_map;
uniform sampler2D normal_map;
uniform sampler2D metallic_roughness_map;
uniform sampler2D roughness_map;
uniform sampler2D metallic_map;
uniform sampler2D occlusion_map;
uniform sampler2D emissive_map;
uniform sampler2D specular_map;
uniform sampler2D specular_color_map;
uniform sampler2D clearcoat_map;
uniform sampler2D clearcoat_roughness_map;
uniform sampler2D clearcoat_normal_map;
uniform sampler2D sheen_color_map;
uniform sampler2D sheen_roughness_map;
uniform sampler2D transmission_map;
uniform sampler2D thickness_map;
uniform sampler2D anisotropy_map;
uniform sampler2D iridescence_map;
uniform sampler2D iridescence_thickness_map;

#ifdef TEXTURED
// `slot` is the map's OrrTextureSlot.
vec2 slot_uv(int slot) {
    vec2 uv = v_uv;
#ifdef MAPPED
    vec4 to_u = material.mappings[slot * 2], to_v = material.mappings[slot * 2 + 1];
#ifdef SECOND_UVS
    uv = to_u.w > 0.0 ? v_second_uv : uv;
#endif
    uv = vec2(dot(to_u.xy, uv) + to_u.z, dot(to_v.xy, uv) + to_v.z);
#endif
    return uv;
}

vec4 read_slot(sampler2D map, int slot) {
    return read_map(map, slot_uv(slot));
}
#endif

vec4 untextured_color() {
#ifdef VERTEX_COLORS
    return v_color * v_vertex_color;
#else
    return v_color;
#endif
}

float map_alpha = 1.0;

vec4 material_color() {
    vec4 color = untextured_color();
#ifdef COLOR_MAP
    vec4 texel = read_slot(color_map, 0);
    map_alpha = texel.a;
#ifdef PREMULTIPLIED
    texel.rgb = min(texel.rgb / max(texel.a, 1e-4), 1.0);
#endif
    color *= texel;
#endif
    return color;
}

#ifdef HAS_SURFACE
#ifdef TANGENTS
// The tangent, the bitangent and the normal.
mat3 tangent_frame(vec3 normal) {
    vec3 tangent = v_tangent.xyz - normal * dot(normal, v_tangent.xyz);
    tangent *= inversesqrt(max(dot(tangent, tangent), 1e-20));
    return mat3(tangent, cross(normal, tangent) * (v_tangent.w < 0.0 ? -1.0 : 1.0), normal);
}

vec3 bumped(vec3 normal, vec4 texel, float scale) {
    vec3 bump = (texel.xyz * 2.0 - 1.0) * vec3(scale, scale, 1.0);
    return normalize(tangent_frame(normal) * bump + normal * 1e-6);
}
#endif

vec3 facing(vec3 normal) {
#ifdef DOUBLE_SIDED
    return gl_FrontFacing ? normal : -normal;
#else
    return normal;
#endif
}

#ifdef LAYERS
void add_specular(inout Surface s) {
    s.f0 = material.specular_f0;
    s.f90 = material.specular;
#ifdef SPECULAR_MAP
    s.f90 *= read_slot(specular_map, 7).a;
#endif
#ifdef SPECULAR_COLOR_MAP
    s.f0 *= read_slot(specular_color_map, 8).rgb;
#endif
    s.f0 = min(s.f0, 1.0) * s.f90;
}
#endif

#ifdef CLEARCOAT
void add_coat(inout Surface s, vec3 normal) {
    s.coat = material.coat;
    s.coat_roughness = material.coat_roughness;
#ifdef CLEARCOAT_MAP
    s.coat *= read_slot(clearcoat_map, 9).r;
#endif
#ifdef CLEARCOAT_ROUGHNESS_MAP
    s.coat_roughness *= read_slot(clearcoat_roughness_map, 10).g;
#endif
#ifdef CLEARCOAT_NORMAL_MAP
    normal = bumped(normal, read_slot(clearcoat_normal_map, 11), material.coat_normal_scale);
#endif
    s.coat_normal = facing(normal);
}
#endif

#ifdef SHEEN
void add_sheen(inout Surface s) {
    s.sheen = material.sheen;
    s.sheen_roughness = material.sheen_roughness;
#ifdef SHEEN_COLOR_MAP
    s.sheen *= read_slot(sheen_color_map, 12).rgb;
#endif
#ifdef SHEEN_ROUGHNESS_MAP
    s.sheen_roughness *= read_slot(sheen_roughness_map, 13).a;
#endif
}
#endif

#ifdef TRANSMISSION
void add_transmission(inout Surface s) {
    s.transmission = material.transmission;
    s.ior = material.ior;
    s.thickness = material.thickness * v_scale;
#ifdef TRANSMISSION_MAP
    s.transmission *= read_slot(transmission_map, 14).r;
#endif
#ifdef THICKNESS_MAP
    s.thickness *= read_slot(thickness_map, 15).g;
#endif
    s.unabsorbed = exp(-material.absorption * s.thickness);
}
#endif

#ifdef ANISOTROPY
void add_anisotropy(inout Surface s, vec3 normal) {
    vec2 grain = material.grain;
    s.anisotropy = material.anisotropy;
#ifdef ANISOTROPY_MAP
    vec3 texel = read_slot(anisotropy_map, 16).rgb;
    grain = mat2(grain.x, grain.y, -grain.y, grain.x) * (texel.rg * 2.0 - 1.0);
    s.anisotropy *= texel.b;
#endif
    s.grain = tangent_frame(normal) * vec3(grain, 0.0);
}

// At right angles to the normal as it has ended up.
vec3 grain_of(Surface s) {
    vec3 grain = s.grain - s.normal * dot(s.normal, s.grain);
    return grain * inversesqrt(max(dot(grain, grain), 1e-20));
}
#endif

// The mesh's own, on its front. A zero normal faces the eye.
vec3 smooth_normal() {
    return normalize(v_normal - normalize(sight_line(v_position)) * 1e-15);
}

Surface material_surface(vec3 color) {
    Surface s;
    s.position = v_position;
    s.to_eye = -normalize(sight_line(v_position));
    s.normal = smooth_normal();
    s.color = color;
    s.emissive = vec3(0.0);
    s.roughness = v_finish.x;
    s.metallic = v_finish.y;
    s.occlusion = 1.0;
#ifdef LAYERS
    float normal_scale = material.normal_scale, occlusion_strength = material.occlusion_strength;
    add_specular(s);
#else
    const float normal_scale = 1.0, occlusion_strength = 1.0;
    s.f0 = vec3(DIELECTRIC_F0);
    s.f90 = 1.0;
#endif
#ifdef CLEARCOAT
    add_coat(s, s.normal);
#endif
#ifdef SHEEN
    add_sheen(s);
#endif
#ifdef TRANSMISSION
    add_transmission(s);
#endif
#ifdef ANISOTROPY
    add_anisotropy(s, s.normal);
#endif

#ifdef NORMAL_MAP
    s.normal = bumped(s.normal, read_slot(normal_map, 1), normal_scale);
#endif
    s.normal = facing(s.normal);
#ifdef METALLIC_ROUGHNESS_MAP
    vec3 finish = read_slot(metallic_roughness_map, 2).rgb;
    s.roughness *= finish.g;
    s.metallic *= finish.b;
#endif
#ifdef ROUGHNESS_MAP
    s.roughness *= read_slot(roughness_map, 3).g;
#endif
#ifdef METALLIC_MAP
    s.metallic *= read_slot(metallic_map, 4).b;
#endif
#ifdef OCCLUSION_MAP
    s.occlusion = mix(1.0, read_slot(occlusion_map, 5).r, occlusion_strength);
#endif
#ifdef EMISSIVE
    s.emissive = v_emissive;
#ifdef EMISSIVE_MAP
    s.emissive *= read_slot(emissive_map, 6).rgb;
#endif
#endif
    return s;
}

// Specular antialiasing (Tokuyoshi and Kaplanyan, 2019): the normals within a pixel are a roughness.
// It needs derivatives.
void filter_normals(inout Surface s) {
    vec3 across = dFdx(s.normal), up = dFdy(s.normal);
    s.normal_variance = min(0.1 * (dot(across, across) + dot(up, up)), 0.18);
#if defined(NORMAL_MAP) || defined(USER_SURFACE)
    // The environment is smooth enough for a mesh's own curves, but not for bumps.
    vec3 bump = s.normal - facing(smooth_normal());
    across = dFdx(bump);
    up = dFdy(bump);
    float alpha = s.roughness * s.roughness, variance = 0.1 * (dot(across, across) + dot(up, up));
    s.roughness = sqrt(sqrt(min(alpha * alpha + min(variance, 0.02), 1.0)));
#endif
}
#endif
