// Adds the light of the lamps to `occlusion`, at each pixel of the survey.
#include "frame.glsl"
#include "pixel.glsl"
#include "occlusion.glsl"
#include "beams.glsl"

in vec2 v_place;
out vec4 result[4];

const float SLOPE = 6.0, NEAR_TEXELS = 0.5; // As in engine/render/occlusion.c.

// The share of a lamp that shows from a place, which is relative to it.
float lamp_shows(int lamp, vec3 place) {
    const float TEXEL = 2.0 * SLOPE / MAP_SIDE;
    vec3 at = place * lamps[lamp].axes, normal = face_normal * lamps[lamp].axes;
    at += normal * (TEXEL * at.z);
    float edge = max(abs(at.x), abs(at.y)) / (SLOPE - TEXEL);
    if (at.z < edge) // Grazing light is off the map, whose edge stands in for half of its way.
        at = 0.5 * vec3(at.xy, edge);

    vec2 texel = at.xy / (at.z * TEXEL) + 0.5 * MAP_SIDE, corner = round(texel);
    vec2 uv = (corner + vec2(map_corner(beam_count + lamp))) / vec2(textureSize(beam_maps, 0).xy);
    vec4 nearness = textureGather(beam_maps, vec3(uv, 0.0)) / (NEAR_TEXELS * map_texel);

    // Each texel is compared with the surface's own plane there.
    const vec4 ACROSS = vec4(-0.5, 0.5, 0.5, -0.5), UP = vec4(0.5, 0.5, -0.5, -0.5);
    vec2 slopes = (corner - 0.5 * MAP_SIDE) * TEXEL, off = corner - texel;
    vec4 plane = (normal.x * (slopes.x + ACROSS * TEXEL) + normal.y * (slopes.y + UP * TEXEL) +
                  normal.z) / min(dot(at, normal), -1e-20);
    vec4 lit = step(nearness, 1.02 * max(plane, 1.0 / at.z));
    return dot(lit, (1.0 - abs(off.x + ACROSS)) * (1.0 - abs(off.y + UP)));
}

void add_lamps(vec3 origin, vec3 normal, float roughness) {
    vec3 mirror = reflect(normalize(origin), normal), diffuse = vec3(0.0), glossy = vec3(0.0);
    for (int i = 0; i < lamp_count; i++) {
        vec3 place = origin - lamps[i].position;
        float distance2 = max(dot(place, place), 1e-30);
        vec3 direction = -place * inversesqrt(distance2);
        float facing = -dot(direction, lamps[i].axes[2]);
        if (facing <= 0.0 || dot(direction, face_normal) <= 0.0)
            continue;
        float area = lamps[i].area * facing / distance2 *
                     (1.0 - left_to_rays(lamps[i].area, distance2)) * lamp_shows(i, place);
        vec2 weights = area * lobes_of(direction, normal, mirror, roughness);
        diffuse += lamps[i].radiance * weights.x;
        glossy += lamps[i].radiance * weights.y;
    }
    float lobe_area = 1e-30;
    for (int i = 0; i < beam_count; i++)
        lobe_area += beams[i].area * lobes_of(beams[i].direction, normal, mirror, roughness).y;
    nearby.bounced.rgb += diffuse / PI;
    nearby.reflected += glossy / lobe_area * (1.0 - sharpness_of(roughness));
}

void main() {
    ivec2 texel = ivec2(gl_FragCoord.xy);
    vec4 face = surveyed(texel, FACE_LAYER), finish = surveyed(texel, NORMAL_LAYER);
    face_normal = face.xyz;
    add_occlusion(occlusion, texel, 1.0);
    if (finish.xyz != vec3(0.0))
        add_lamps(position_at(v_place, face.w), finish.xyz, finish.w);
    result[0] = nearby.blocked;
    result[1] = nearby.bounced;
    result[2] = vec4(nearby.reflected, 0.0);
    result[FACE_LAYER] = face;
}
