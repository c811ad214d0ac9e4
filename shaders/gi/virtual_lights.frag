// Adds the virtual lights to `occlusion`, at each pixel of the G-buffer.
#include "lib/frame.glsl"
#include "lib/pixel.glsl"
#include "gi/occlusion.glsl"
#include "gi/samples.glsl"

in vec2 v_place;
out vec4 result[4];

const float SLOPE = 6.0, NEAR_TEXELS = 0.5; // As in engine/render/gi/occlusion.c.

// The share of a virtual light that shows from a place, which is relative to it.
float vpl_shows(int vpl, vec3 place) {
    const float TEXEL = 2.0 * SLOPE / MAP_SIDE;
    vec3 at = place * vpls[vpl].axes, normal = face_normal * vpls[vpl].axes;
    at += normal * (TEXEL * at.z);
    float edge = max(abs(at.x), abs(at.y)) / (SLOPE - TEXEL);
    if (at.z < edge) // Grazing light is off the map, whose edge stands in for half of its way.
        at = 0.5 * vec3(at.xy, edge);

    vec2 texel = at.xy / (at.z * TEXEL) + 0.5 * MAP_SIDE, corner = round(texel);
    vec2 uv = (corner + vec2(map_corner(sample_count + vpl))) / vec2(textureSize(sample_maps, 0));
    vec4 nearness = textureGather(sample_maps, uv) / (NEAR_TEXELS * map_texel);

    // Each texel is compared with the surface's own plane there.
    const vec4 ACROSS = vec4(-0.5, 0.5, 0.5, -0.5), UP = vec4(0.5, 0.5, -0.5, -0.5);
    vec2 slopes = (corner - 0.5 * MAP_SIDE) * TEXEL, off = corner - texel;
    vec4 plane = (normal.x * (slopes.x + ACROSS * TEXEL) + normal.y * (slopes.y + UP * TEXEL) +
                  normal.z) / min(dot(at, normal), -1e-20);
    vec4 lit = step(nearness, 1.02 * max(plane, 1.0 / at.z));
    return dot(lit, (1.0 - abs(off.x + ACROSS)) * (1.0 - abs(off.y + UP)));
}

void add_vpls(vec3 origin, vec3 normal, float roughness) {
    vec3 mirror = reflect(normalize(origin), normal), diffuse = vec3(0.0), glossy = vec3(0.0);
    for (int i = 0; i < vpl_count; i++) {
        vec3 place = origin - vpls[i].position;
        float distance2 = max(dot(place, place), 1e-30);
        vec3 direction = -place * inversesqrt(distance2);
        float facing = -dot(direction, vpls[i].axes[2]);
        if (facing <= 0.0 || dot(direction, face_normal) <= 0.0)
            continue;
        float area = vpls[i].area * facing / distance2 *
                     (1.0 - left_to_rays(vpls[i].area, distance2)) * vpl_shows(i, place);
        vec2 weights = area * lobes_of(direction, normal, mirror, roughness);
        diffuse += vpls[i].radiance * weights.x;
        glossy += vpls[i].radiance * weights.y;
    }
    float lobe_area = 1e-30;
    for (int i = 0; i < sample_count; i++)
        lobe_area += samples[i].area * lobes_of(samples[i].direction, normal, mirror, roughness).y;
    nearby.bounced.rgb += diffuse / PI;
    nearby.reflected += glossy / lobe_area * (1.0 - sharpness_of(roughness));
}

void main() {
    ivec2 texel = ivec2(gl_FragCoord.xy);
    vec4 face = read_gbuffer(texel, FACE_LAYER), finish = read_gbuffer(texel, NORMAL_LAYER);
    face_normal = face.xyz;
    add_occlusion(occlusion, texel, 1.0);
    if (finish.xyz != vec3(0.0))
        add_vpls(position_at(v_place, face.w), finish.xyz, finish.w);
    result[0] = nearby.blocked;
    result[1] = nearby.bounced;
    result[2] = vec4(nearby.reflected, 0.0);
    result[FACE_LAYER] = face;
}
