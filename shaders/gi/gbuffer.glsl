// A texel of the G-buffer, as engine/render/gi/surfels.c reads it: whole numbers that a float holds.
// Needs octahedral.glsl, pixel.glsl and surface.glsl.
float packed_direction(vec3 direction, float size) {
    vec2 steps = floor(octahedral(direction) * (size - 2.0) + 0.5);
    return steps.x + steps.y * size;
}

vec4 gbuffer_texel(Surface s, vec3 smooth_normal) {
    const float ROUGHEST_MIRROR = 0.14;
    bool is_glossy = s.f90 + s.metallic > 0.0, is_sharp = is_glossy && s.roughness < ROUGHEST_MIRROR;
#ifdef CLEARCOAT
    if (s.coat > 0.0 && s.coat_roughness < ROUGHEST_MIRROR) {
        is_sharp = true;
        s.normal = s.coat_normal;
    }
#endif
    smooth_normal = dot(smooth_normal, face_normal) > 0.1 ? smooth_normal : face_normal;
    float finish = floor(clamp(s.roughness, 0.0, 1.0) * 63.0 + 0.5) + (is_glossy ? 64.0 : 0.0) + (is_sharp ? 128.0 : 0.0);
    return vec4(depth_of(s.position), packed_direction(face_normal, 4096.0), packed_direction(s.normal, 4096.0),
                packed_direction(smooth_normal, 256.0) * 256.0 + finish);
}
