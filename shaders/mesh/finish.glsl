// What a mesh's pixel writes: its colour, with fog, and its glare or its light.
// Needs display.glsl, pixel.glsl, occlusion.glsl and surface.glsl.
layout(location = 0) out vec4 result; // Premultiplied.

vec3 surface_position() {
#ifdef HAS_POSITION
    return v_position;
#else
    return position_at(gl_FragCoord.xy / frame.picture_size, 1.0 / gl_FragCoord.w);
#endif
}

// Comes first, before a discard spoils the derivatives.
void begin_pixel() {
#if defined(OCCLUSION) || defined(GBUFFER) || defined(SHADOWS)
    face_normal = find_face_normal(surface_position());
#endif
#ifdef OCCLUSION
    find_occlusion(surface_position());
#endif
}

// An occlusion map has some of the same darkness baked in, so only the rest of it applies.
float remaining_occlusion(float baked) {
#if defined(OCCLUSION) && defined(OCCLUSION_MAP)
    return min(baked / max(1.0 - dot(nearby.blocked.rgb, vec3(1.0 / 3.0)), 1e-3), 1.0);
#else
    return baked;
#endif
}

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
#endif

// `gap` is the share of a transparent background that shows through glass.
void finish(vec4 color, vec3 exposed, float gap, float dither) {
#if defined(RADIANCE) && defined(ALPHA_BLEND)
    // What is in front of the glass, or on it, will be blended over it.
    float glass = glass_depth();
    if (glass > 0.0 && gl_FragCoord.z >= glass * (1.0 - 1e-6))
        discard;
#elif defined(RADIANCE) && defined(BEHIND_GLASS)
    // What is well in front of rough glass would be blurred into it.
    float glass = texelFetch(glass_depths, ivec2(gl_FragCoord.xy), 0).r;
    if (glass > 0.0 && gl_FragCoord.z > glass * 1.01)
        discard;
#endif
    float clear = 1.0;
#ifdef FOG
    clear = clearness(surface_position());
#if defined(SHADOW_CATCHER) || defined(ADDITIVE)
    color.a *= clear;
    clear = 1.0;
#endif
    color.rgb = mix(as_given(frame.fog_color), color.rgb, clear);
    dither = 8.0 * min(min(clear, max(dither, 1.0 - clear)), 0.125);
#endif
#ifdef ALPHA_BLEND
    color = clamp(color, vec4(0.0), vec4(as_given(vec3(1.0)), 1.0));
#else
    color.a = 1.0;
#endif
    float cover = max(1.0 - gap * clear, gap > 0.0 ? brightest(color.rgb) : 1.0);
#ifdef ADDITIVE
    cover = min(brightest(color.rgb), 1.0);
#endif
    result = encoded(vec4(color.rgb, cover) * color.a, dither);
    write_second(exposed, clear, color.a);
#ifdef SOLID_PARTS
    if (color.a < 0.998)
        discard;
    result = vec4(0.0);
    write_second(exposed, clear, 0.0);
#endif
}

void finish_unlit(vec4 color) {
    finish(vec4(as_given(color.rgb), color.a), clamp(color.rgb, 0.0, 1.0), 0.0, 0.0);
}

void finish_lit(vec3 light, float alpha, float gap) {
    finish(vec4(display(light), alpha), light * frame.exposure, gap, dither_of(light));
}

#if defined(FARTHER_GLASS) && defined(RADIANCE)
// What the scene behind it is multiplied by, or else what is added to that.
void finish_farther_glass(vec3 light, vec3 passed, float alpha) {
    if (gl_FragCoord.z >= glass_depth() * (1.0 - 1e-4))
        discard;
    float share = 1.0;
#ifdef ALPHA_BLEND
    share = clamp(alpha, 0.0, 1.0);
#endif
#ifdef FOG
    share *= clearness(surface_position());
#endif
    result = vec4(FARTHER_GLASS == 1 ? mix(vec3(1.0), passed, share) : display(light) * share, 0.0);
}
#endif
