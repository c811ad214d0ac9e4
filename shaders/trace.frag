// Sends rays from each pixel of the survey, as engine/render/occlusion.h tells. The sixteen pixels
// of a square share the beams, and the places within each, and smooth.frag adds them up.
#include "frame.glsl"
#include "pixel.glsl"
#include "surroundings.glsl"
#include "occlusion.glsl"

struct Beam {
    vec3 direction;
    float spread;
    vec3 light;
    float area;
    mat3x4 rows; // Of its map's OrrDepthView.
};

layout(std140) uniform Beams {
    Beam beams[128];
    int beam_count;
    int beam_stride; // A pixel takes one beam in so many.
    float map_texel; // No map's texel is wider.
};

uniform sampler2DArray source; // The survey, whose layers finish.glsl describes.
uniform sampler2DArray beam_maps;

in vec2 v_place;
out vec4 result[4];

const int LIGHT_LAYER = 0, NORMAL_LAYER = 1, COLOR_LAYER = 2;
const int MAP_SIDE = 384, MAP_COLUMNS = 8;
const float FAR_STEPS = 10.0, MIRROR_STEPS = 24.0, NEAR_STEPS = 6.0;

// The surface that the rays leave.
vec3 origin, own_light;
vec4 own_color;
float pixel;

vec4 surveyed(ivec2 texel, int layer) {
    return texelFetch(source, ivec3(texel, layer), 0);
}

// How far the outermost surface is from a point of a beam's map, in its z. At most 0 if none is.
float cover_at(int beam, vec3 at) {
    ivec2 texel = clamp(ivec2((at.xy * 0.5 + 0.5) * MAP_SIDE), 0, MAP_SIDE - 1);
    texel += ivec2(beam % MAP_COLUMNS, beam / MAP_COLUMNS) * MAP_SIDE;
    float depth = texelFetch(beam_maps, ivec3(texel, 0), 0).r;
    return depth > 0.0 ? depth * 2.0 - 1.0 - at.z : 0.0;
}

// How far a ray that is nearly along a beam goes before it is past everything, or at most 0 if
// nothing is in its way. The map is read where the ray has strayed to when it meets the blocker.
float covered_length(int beam, vec3 ray) {
    mat3x4 rows = beams[beam].rows;
    vec3 along = beams[beam].direction, stray = ray - along;
    float cosine = dot(along, face_normal), unit = inversesqrt(dot(rows[2].xyz, rows[2].xyz));
    vec3 lift = face_normal * (map_texel * (0.7 * sqrt(max(1.0 - cosine * cosine, 0.0)) + 0.1));
    stray += along * max(-dot(stray, face_normal) / cosine, 0.0); // Stays above the surface.
    vec3 at = vec4(origin + lift, 1.0) * rows, drift = vec4(stray * unit, 0.0) * rows;
    float cover = cover_at(beam, at);
    if (cover <= 0.0)
        cover = cover_at(beam, at + drift * 0.2);
    if (cover <= 0.0)
        cover = cover_at(beam, at + drift * 0.7);
    cover = cover > 0.0 ? cover_at(beam, at + drift * cover) * unit : 0.0;
    return cover > map_texel ? cover : 0.0; // Nearer than that, the survey knows better.
}

// The light from a surface that faces away from the eye, or is out of view. It is taken to see the
// surface that the ray left and, as far as that is open to them, the surroundings.
vec3 hidden_light(vec3 ray, vec3 color) {
    return color * mix(own_light, surroundings(-ray, 1.0), 0.5 * own_color.a);
}

// The light that a ray meets, and 1 in `a`; or zero if it leaves the scene. `phase` is from 0 to 1.
vec4 trace(int beam, vec3 ray, float phase, float far_steps) {
    float depth = dot(origin, frame.ray_forward), cover = covered_length(beam, ray);
    float reach = cover > 0.0 ? cover + 3.0 * map_texel : min(3.0 * map_texel, 0.3 * depth);
    float steps = clamp(ceil(reach / pixel * 0.35), 1.0, cover > 0.0 ? far_steps : NEAR_STEPS);
    reach = min(reach, depth * (dot(ray, frame.ray_forward) < 0.0 ? 0.9 : 2.0));

    vec4 start = frame.clip_from_relative * vec4(origin, 1.0);
    vec4 course = frame.clip_from_relative * vec4(ray, 0.0);
    ivec2 nearest = ivec2(-1);
    float least_gap = 1e30, nearest_way = 0.0;
    bool is_hit = false;
    for (float i = phase; i < steps && !is_hit; i++) {
        float part = i / steps, way = pixel + reach * part * part;
        vec4 clip = start + course * way;
        vec2 place = clip.xy / clip.w * 0.5 + 0.5;
        if (clip.w <= 0.0 || place != clamp(place, 0.0, 0.9999))
            break;
        vec2 texel = floor(place * frame.picture_size);
        float shown = surveyed(ivec2(texel), FACE_LAYER).w, gap = clip.w - shown;
        float height = dot(position_at((texel + 0.5) / frame.picture_size, shown) - origin,
                           face_normal);
        if (shown > 0.0 && gap > 0.0 && gap < least_gap && height > 0.3 * pixel + 0.02 * way) {
            nearest = ivec2(texel);
            least_gap = gap;
            nearest_way = way;
            is_hit = gap < 2.0 * pixel + 2.5 * reach * part / steps;
        }
    }
    if (!is_hit && cover <= 0.0)
        return vec4(0.0);
    if (nearest.x < 0)
        return vec4(hidden_light(ray, own_color.rgb), 1.0);
    vec4 light = surveyed(nearest, LIGHT_LAYER);
    if (is_hit && dot(surveyed(nearest, FACE_LAYER).xyz, ray) < 0.0)
        return vec4(light.rgb, 1.0);
    // A surface that the ray only passed behind, long before its end, is not what stopped it.
    vec3 emitted = is_hit || nearest_way > 0.65 * cover ? light.rgb * light.a : vec3(0.0);
    return vec4(emitted + hidden_light(ray, surveyed(nearest, COLOR_LAYER).rgb), 1.0);
}

// A direction within `spread` of another, and above the surface. `seed` is from 0 to 1.
vec3 scatter(vec3 direction, float spread, vec2 seed) {
    vec2 disc = vec2(cos(2.0 * PI * seed.x), sin(2.0 * PI * seed.x)) * sqrt(seed.y) * spread;
    vec3 ray = direction + tangents_of(direction) * disc;
    return normalize(ray + face_normal * max(0.02 - dot(ray, face_normal), 0.0));
}

// Every beam serves both the diffuse light and a glossy lobe, which is widened to span several.
void gather(vec3 normal, vec3 mirror, float alpha, int turn) {
    float alpha2 = max(alpha * alpha, 0.03), variant = float(turn / beam_stride * beam_stride) / 16.0;
    vec4 light = vec4(1e-30);
    vec2 area = vec2(1e-30);
    for (int i = turn % beam_stride; i < beam_count; i += beam_stride) {
        // Skipping here keeps neighbouring pixels, which run in step, all busy.
        while (i < beam_count && dot(beams[i].direction, normal) <= 0.01)
            i += beam_stride;
        if (i >= beam_count)
            break;
        vec3 direction = beams[i].direction;
        float cosine = dot(direction, normal);
        float wide = mix(1.0, alpha2, 0.5 + 0.5 * dot(direction, mirror));
        vec2 lobes = vec2(cosine, cosine / (wide * wide));
        vec3 seed = fract(variant * vec3(1.0, 7.0, 3.0) + float(i) * vec3(0.8192, 0.6710, 0.5497));
        float rise = dot(direction, face_normal);
        vec4 met = vec4(own_light, 1.0) * smoothstep(0.0, 0.2, -rise); // A bump faces its own surface.
        if (rise > 0.01)
            met = trace(i, scatter(direction, beams[i].spread, seed.xy), seed.z, FAR_STEPS);

        vec4 beam_light = vec4(beams[i].light, dot(beams[i].light, vec3(1.0))) * lobes.xxxy;
        vec2 beam_area = beams[i].area * lobes;
        nearby.blocked += beam_light * met.a;
        nearby.bounced += met * beam_area.x;
        nearby.reflected += met.rgb * beam_area.y;
        light += beam_light;
        area += beam_area;
    }
    nearby = Occlusion(nearby.blocked / light, nearby.bounced / area.x, nearby.reflected / area.y);
}

// A smooth surface's lobe is narrower than a beam, so it has a ray of its own.
void reflect_sharply(vec3 mirror, float alpha, int turn, float share) {
    vec3 seed = fract((float(turn) + 0.5) / 16.0 * vec3(1.0, 7.0, 3.0));
    vec3 ray = scatter(mirror, 2.0 * alpha, seed.xy);
    int closest = 0;
    float best = -1.0;
    for (int i = 0; i < beam_count; i++) {
        float match = dot(beams[i].direction, ray);
        if (match > best && dot(beams[i].direction, face_normal) > 0.01) {
            best = match;
            closest = i;
        }
    }
    vec4 met = trace(closest, ray, seed.z, MIRROR_STEPS);
    met = mix(met, vec4(own_light, 1.0), smoothstep(0.0, 0.2, -dot(mirror, face_normal)));
    nearby.blocked.a = mix(nearby.blocked.a, met.a, share);
    nearby.reflected = mix(nearby.reflected, met.rgb, share);
}

void main() {
    ivec2 texel = ivec2(gl_FragCoord.xy);
    vec4 face = surveyed(texel, FACE_LAYER), finish = surveyed(texel, NORMAL_LAYER);
    if (finish.xyz != vec3(0.0)) {
        origin = position_at(v_place, face.w);
        face_normal = face.xyz;
        pixel = pixel_height(face.w, frame.picture_size.y);
        own_light = surveyed(texel, LIGHT_LAYER).rgb;
        own_color = surveyed(texel, COLOR_LAYER);

        // Its low bits change the fastest, so that the fewest pixels hold every beam.
        int mixed = texel.x ^ texel.y;
        int turn = (mixed & 1) | (texel.y & 1) << 1 | (mixed & 2) << 1 | (texel.y & 2) << 2;
        vec3 mirror = reflect(normalize(origin), finish.xyz);
        float alpha = finish.w * finish.w, sharpness = 1.0 - smoothstep(0.15, 0.4, finish.w);
        gather(finish.xyz, mirror, alpha, turn);
        if (sharpness > 0.0)
            reflect_sharply(mirror, alpha, turn, sharpness);
    }
    result[0] = nearby.blocked;
    result[1] = nearby.bounced;
    result[2] = vec4(nearby.reflected, 0.0);
    result[FACE_LAYER] = face;
}
