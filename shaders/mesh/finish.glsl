// What a mesh's pixel writes: its colour, with fog and glare, or its part of occlusion's G-buffer.
// Needs display.glsl, pixel.glsl, occlusion.glsl and surface.glsl.

// Comes first, before a discard spoils the derivatives.
void begin_pixel() {
#if defined(OCCLUSION) || defined(GBUFFER)
    face_normal = find_face_normal(pixel_position());
#elif defined(SHADOWS)
    face_normal = find_face_normal(v_position);
#endif
#if defined(OCCLUSION) && (defined(ALPHA_BLEND) || defined(TRANSMISSION))
    find_occlusion(false);
#elif defined(OCCLUSION)
    find_occlusion(true);
#endif
}

float openness() {
    return 1.0 - dot(nearby.blocked.rgb, vec3(1.0 / 3.0));
}

// An occlusion map has some of the same darkness baked in, so only the rest of it applies.
float remaining_occlusion(float baked) {
#if defined(OCCLUSION) && defined(OCCLUSION_MAP)
    return min(baked / max(openness(), 1e-3), 1.0);
#else
    return baked;
#endif
}

#ifdef GBUFFER
// The light and the share of it that is emitted, negated if engine/render/gi/virtual_lights.h cuts it into
// virtual lights; the normal and the roughness; the colour and the openness; the face's normal and the depth.
out vec4 result[4];

void finish_unlit(vec4 color) {
    result[0] = vec4(color.rgb / max(frame.exposure, 1e-6), 1.0);
    result[1] = result[2] = vec4(0.0);
    result[FACE_LAYER] = vec4(face_normal, 1.0 / gl_FragCoord.w);
}

void finish_lit(Surface s, vec3 light, float alpha) {
    // So few rays meet a small highlight that it would light its neighbours in blotches.
    const float BRIGHTEST = 6.0;
    vec3 reflected = clamp(light - s.emissive, 0.0, BRIGHTEST / max(frame.exposure, 1e-6));
    light = reflected + s.emissive;
    result[0] = vec4(light, dot(s.emissive, vec3(1.0)) / max(dot(light, vec3(1.0)), 1e-30));
#if !defined(EMISSIVE_MAP) && !defined(USER_SURFACE) && !defined(ALPHA_MASK)
#if !defined(SKINNED) && !defined(MORPHED)
    result[0].a = -result[0].a;
#endif
#endif
    result[1] = vec4(s.normal, s.roughness);
    result[2] = vec4(mix(min(s.color, 1.0), vec3(1.0), 0.04), openness());
    result[FACE_LAYER] = vec4(face_normal, 1.0 / gl_FragCoord.w);
}
#else
// Both are premultiplied.
layout(location = 0) out vec4 result;
#ifdef BLOOM
layout(location = 1) out vec4 glare;
#endif

#ifdef RADIANCE
uniform sampler2D glass_depths; // The depth of the nearest glass, or 0.

// With multisampling, glass also reaches into the pixels beside those whose centre it covers.
float glass_depth() {
    ivec2 pixel = ivec2(gl_FragCoord.xy), last = ivec2(frame.picture_size) - 1;
    float depth = texelFetch(glass_depths, pixel, 0).r;
    for (int i = 0; i < 4 && depth == 0.0; i++) {
        ivec2 corner = clamp(pixel + ivec2(i & 1, i >> 1) * 2 - 1, ivec2(0), last);
        depth = texelFetch(glass_depths, corner, 0).r;
    }
    return depth;
}

// A colour that is shown as given, in the transmission buffer's units.
vec3 as_given(vec3 color) {
    return color / max(frame.exposure, 1e-4);
}
#else
vec3 as_given(vec3 color) {
    return color;
}
#endif

vec3 surface_position() {
#ifdef HAS_SURFACE
    return v_position;
#else
    return pixel_position();
#endif
}

void finish(vec4 color, vec3 light) {
#if defined(RADIANCE) && defined(ALPHA_BLEND)
    // What is in front of the glass, or on it, will be blended over it.
    float glass = glass_depth();
    if (glass > 0.0 && gl_FragCoord.z >= glass * (1.0 - 1e-6))
        discard;
#endif
    float clear = 1.0;
#ifdef FOG
    clear = clearness(surface_position());
    color.rgb = mix(as_given(frame.fog_color), color.rgb, clear);
#endif
#ifdef ALPHA_BLEND
    color = clamp(color, vec4(0.0), vec4(as_given(vec3(1.0)), 1.0));
#else
    color.a = 1.0;
#endif
    result = encoded(vec4(color.rgb * color.a, color.a));
#ifdef BLOOM
    glare = vec4(glare_of(light) * clear, 1.0) * color.a;
#endif
}

void finish_unlit(vec4 color) {
    finish(vec4(as_given(color.rgb), color.a), vec3(0.0));
}

void finish_lit(Surface s, vec3 light, float alpha) {
    finish(vec4(display(light), alpha), light);
}
#endif
