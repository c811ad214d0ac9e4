// What other meshes block of the light from all around, and what they add to it, as trace.frag
// works it out. Needs pixel.glsl.
#include "gi/gbuffer.glsl"

// An image of it has a layer for each member, and then one of face normals and depths.
struct Occlusion {
    vec4 blocked;   // The share of the diffuse light, and in `a` of the glossy.
    vec4 bounced;   // The diffuse light that arrives instead, and the share of the rays that met it.
    vec3 reflected; // The glossy light that does.
};

Occlusion nearby = Occlusion(vec4(0.0), vec4(0.0), vec3(0.0));

// Adds a texel to `nearby`.
void add_occlusion(sampler2DArray image, ivec2 texel, float weight) {
    nearby.blocked += texelFetch(image, ivec3(texel, 0), 0) * weight;
    nearby.bounced += texelFetch(image, ivec3(texel, 1), 0) * weight;
    nearby.reflected += texelFetch(image, ivec3(texel, 2), 0).rgb * weight;
}

void scale_occlusion(float factor) {
    nearby = Occlusion(nearby.blocked * factor, nearby.bounced * factor, nearby.reflected * factor);
}

// How surely a texel shows the surface that is at `position`: near 1, near 0, or 0 if it is empty.
float likeness(sampler2DArray image, ivec2 texel, vec3 position, vec3 normal) {
    vec2 size = vec2(textureSize(image, 0).xy);
    vec4 face = texelFetch(image, ivec3(texel, FACE_LAYER), 0);
    vec3 other = position_at((vec2(texel) + 0.5) / size, face.w);
    float apart = dot(other - position, normal) / pixel_height(face.w, size.y);
    float level = 1.0 / (1.0 + min(apart * apart, 1e6));
    return face.w > 0.0 ? level * level * (smoothstep(0.3, 0.9, dot(face.xyz, normal)) + 1e-3) : 0.0;
}

uniform sampler2DArray occlusion;

#ifdef OCCLUSION
// Sets `nearby` for this pixel, from the texels around it that show the same surface. A surface
// that can be seen through is in none, and has occlusion only where it lies on another.
void find_occlusion(bool is_opaque) {
    ivec2 size = textureSize(occlusion, 0).xy;
    vec2 place = gl_FragCoord.xy / frame.picture_size * vec2(size) - 0.5;
    vec3 position = pixel_position();
    float total = 0.0;
    for (int i = 0; i < 4; i++) {
        vec2 corner = floor(place) + vec2(i & 1, i >> 1), share = 1.001 - abs(place - corner);
        ivec2 texel = clamp(ivec2(corner), ivec2(0), size - 1);
        float weight = share.x * share.y * likeness(occlusion, texel, position, face_normal);
        add_occlusion(occlusion, texel, weight);
        total += weight;
    }
    scale_occlusion(1.0 / max(total, is_opaque ? 1e-30 : 0.05));
}
#endif
