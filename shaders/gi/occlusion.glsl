// What other meshes block of the light from all around, and what they add to it, as
// engine/render/gi/layer.c packs it. Needs pixel.glsl.
struct Occlusion {
    vec4 blocked;   // The share of the diffuse light, and in `a` of the glossy.
    vec3 bounced;   // The diffuse light that arrives instead,
    vec3 reflected; // and the glossy.
    vec4 mirrored;  // For a sharp lobe: that light, and that share.
};

Occlusion nearby = Occlusion(vec4(0.0), vec3(0.0), vec3(0.0), vec4(0.0));

#ifdef OCCLUSION
#if (defined(ALPHA_BLEND) || defined(TRANSMISSION)) && !defined(SHADOW_CATCHER)
uniform isampler2D front_occlusion;
uniform sampler2D front_mirrors;
#define OCCLUSION_IMAGE front_occlusion
#define MIRROR_IMAGE front_mirrors
#else
uniform isampler2D occlusion;
uniform sampler2D mirrors;
#define OCCLUSION_IMAGE occlusion
#define MIRROR_IMAGE mirrors
#endif

// From RGB9_E5, times a weight.
vec3 unpacked_light(int word, float weight) {
    return vec3(word & 511, word >> 9 & 511, word >> 18 & 511) * (intBitsToFloat((word >> 27 & 31) + 103 << 23) * weight);
}

// Sets `nearby` for this pixel, from the texels around it that show the same surface.
void find_occlusion(vec3 position) {
    vec2 size = frame.occlusion_size, uv = gl_FragCoord.xy / frame.picture_size, place = uv * size - 0.5;
    // Heights above the pixel's own plane, in texels.
    vec3 normal = face_normal * (size.y / (spread_at(depth_of(position)) * length(frame.ray_up)));
    vec2 aside = vec2(dot(frame.ray_right, normal), dot(frame.ray_up, normal));
    float ahead = dot(frame.ray_forward, normal), own = dot(position, normal), total = 1e-30;
    vec4 open = vec4(63e-30);
    for (int i = 0; i < 4; i++) {
        vec2 corner = clamp(floor(place) + vec2(i & 1, i >> 1), vec2(0.0), size - 1.0);
        vec2 share = max(1.0 - abs(place - corner), 1e-3);
        ivec4 words = texelFetch(OCCLUSION_IMAGE, ivec2(corner), 0);
        float depth = intBitsToFloat(words.w);
        float height = ahead * depth + dot(aside, (corner + 0.5) * (2.0 / size) - 1.0) * spread_at(depth) - own;
        vec3 there = vec3(words.x >> 24 & 31, (words.x >> 29 & 7) | (words.w & 3) << 3, words.w >> 2 & 31) - 15.0;
        float like = clamp(dot(there, face_normal) * (1.0 / 6.0) - 1.2, 0.03, 1.0) / (1.0 + min(height * height, 1e6));
        float weight = words.w != 0 ? share.x * share.y * like * like : 0.0;
        open += vec4(words.x & 63, words.x >> 6 & 63, words.x >> 12 & 63, words.x >> 18 & 63) * weight;
        nearby.bounced += unpacked_light(words.y, weight);
        nearby.reflected += unpacked_light(words.z, weight);
        total += weight;
    }
    nearby.blocked = 1.0 - open / (63.0 * total);
    float scale = 1.0 / (64.0 * max(frame.exposure, 1e-12));
    nearby.bounced = nearby.bounced / total * scale;
    nearby.reflected = nearby.reflected / total * scale;
#ifdef MIRRORS
    nearby.mirrored = textureLod(MIRROR_IMAGE, uv, 0.0);
#endif
}
#endif
