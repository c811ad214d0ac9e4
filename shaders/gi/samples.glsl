// What the passes of engine/render/gi/occlusion.h share. Needs gbuffer.glsl.
struct EnvironmentSample {
    vec3 direction;
    float spread;
    vec3 light;
    float area;
    mat3x4 rows; // Of its map's OrrDepthView.
};

struct VirtualLight {
    vec3 position;
    float area;
    vec3 radiance;
    mat3 axes; // Of its map. The last is its normal.
};

layout(std140) uniform Samples {
    EnvironmentSample samples[128];
    VirtualLight vpls[64];
    int sample_count, vpl_count;
    int sample_stride; // A pixel takes one sample in so many.
    int blur_stride; // In pixels.
    float map_texel; // No sample's map has a wider texel.
    float vpl_power;
    bool adds_later_bounces;
};

uniform sampler2DArray source;
uniform sampler2D sample_maps; // Those of the virtual lights come last.

const int MAP_SIDE = 384, MAP_COLUMNS = 8;

vec4 read_gbuffer(ivec2 texel, int layer) {
    return texelFetch(source, ivec3(texel, layer), 0);
}

ivec2 map_corner(int map) {
    return ivec2(map % MAP_COLUMNS, map / MAP_COLUMNS) * MAP_SIDE;
}

// The share of a virtual light's light that is left to the rays. From close by, the virtual light would show as a
// spot, and rays cannot miss it. It is Veach's power heuristic.
float left_to_rays(float vpl_area, float distance2) {
    const float RAY_AREA = 0.1; // A solid angle.
    float ratio = min(vpl_area / (RAY_AREA * distance2), 1e9);
    return ratio * ratio / (1.0 + ratio * ratio);
}

// The weights of light from a direction: diffuse, and in a glossy lobe that spans several samples.
vec2 lobes_of(vec3 direction, vec3 normal, vec3 mirror, float roughness) {
    float alpha2 = max(roughness * roughness * roughness * roughness, 0.03);
    float wide = mix(1.0, alpha2, 0.5 + 0.5 * dot(direction, mirror));
    return max(dot(direction, normal), 0.0) * vec2(1.0, 1.0 / (wide * wide));
}

// The share of the glossy light that is too sharp for that lobe.
float sharpness_of(float roughness) {
    return 1.0 - smoothstep(0.15, 0.4, roughness);
}
