// Sends rays from each pixel of the G-buffer, as engine/render/gi/occlusion.h tells. The sixteen pixels
// of a square share the samples, and the places within each, and smooth.frag adds them up.
#include "lib/frame.glsl"
#include "lib/pixel.glsl"
#include "lib/surroundings.glsl"
#include "gi/occlusion.glsl"
#include "gi/samples.glsl"

in vec2 v_place;
flat in vec3 v_room_light;
flat in vec4 v_room_color;
out vec4 result[4];

const float FAR_STEPS = 10.0, MIRROR_STEPS = 24.0, NEAR_STEPS = 6.0;

// The surface that the rays leave, and the light that it reflects.
vec3 origin, own_light;
vec4 own_color;
float pixel;

// What a ray meets.
struct Met {
    vec4 light; // With 1 in `a`; or zero if the ray leaves the scene.
    vec3 vpl;  // The part of that which virtual_lights.frag also brings.
    vec3 color;
};

// How far the outermost surface is from a point of a sample's map, in its z. At most 0 if none is,
// and 0 if the map is empty there.
float cover_at(int index, vec3 at) {
    ivec2 texel = clamp(ivec2((at.xy * 0.5 + 0.5) * MAP_SIDE), 0, MAP_SIDE - 1);
    texel += map_corner(index);
    float depth = texelFetch(sample_maps, texel, 0).r;
    return depth > 0.0 ? depth * 2.0 - 1.0 - at.z : 0.0;
}

// How far a ray that is nearly along a sample goes before it is past everything, or at most 0 if
// nothing is in its way. The map is read where the ray has strayed to when it meets the blocker.
float covered_length(int index, vec3 ray, bool is_in_room) {
    mat3x4 rows = samples[index].rows;
    vec3 along = samples[index].direction, stray = ray - along;
    float cosine = dot(along, face_normal), unit = inversesqrt(dot(rows[2].xyz, rows[2].xyz));
    vec3 lift = face_normal * (map_texel * (0.7 * sqrt(max(1.0 - cosine * cosine, 0.0)) + 0.1));
    stray += along * max(-dot(stray, face_normal) / cosine, 0.0); // Stays above the surface.
    vec3 at = vec4(origin + lift, 1.0) * rows, drift = vec4(stray * unit, 0.0) * rows;
    float cover = cover_at(index, at);
    if (cover <= 0.0)
        cover = cover_at(index, at + drift * 0.2);
    if (cover <= 0.0)
        cover = cover_at(index, at + drift * 0.7);
    float strayed = cover > 0.0 ? cover_at(index, at + drift * cover) : 0.0;
    // To stray off the whole scene from inside a room, it must have crossed a wall.
    cover = (is_in_room && strayed == 0.0 ? cover : strayed) * unit;
    return cover > map_texel ? cover : 0.0; // Nearer than that, the G-buffer knows better.
}

// What falls on a surface that faces away from the eye, or is out of view. It is taken to see the
// surface that the ray left and, as far as that is open to them, the surroundings. In a room, all
// but those close by are taken to be lit like the rest of it.
vec3 hidden_light(vec3 ray, float way) {
    vec3 light = mix(own_light, irradiance(-ray), 0.5 * own_color.a);
    float farness = smoothstep(0.0, 0.25 * MAP_SIDE * map_texel, way);
    return mix(light, v_room_light, v_room_color.a * farness);
}

// `phase` is from 0 to 1.
Met trace(int index, vec3 ray, float phase, float far_steps) {
    float depth = dot(origin, frame.ray_forward);
    float cover = covered_length(index, ray, phase < v_room_color.a);
    float reach = cover > 0.0 ? cover + 3.0 * map_texel : min(3.0 * map_texel, 0.3 * depth);
    float steps = clamp(ceil(reach / pixel * 0.35), 1.0, cover > 0.0 ? far_steps : NEAR_STEPS);
    reach = min(reach, depth * (dot(ray, frame.ray_forward) < 0.0 ? 0.9 : 2.0));

    vec4 start = frame.clip_from_relative * vec4(origin, 1.0);
    vec4 course = frame.clip_from_relative * vec4(ray, 0.0);
    ivec2 nearest = ivec2(-1);
    float least_gap = 1e30, nearest_way = 0.0;
    bool is_hit = false;
    // A blocked ray takes a step more, since what blocks it may be a thin wall at the very end.
    float end = cover > 0.0 ? steps + 1.0 : steps;
    for (float i = phase; i < end && !is_hit; i++) {
        float part = i / steps, way = pixel + reach * part * part;
        vec4 clip = start + course * way;
        vec2 place = clip.xy / clip.w * 0.5 + 0.5;
        if (clip.w <= 0.0 || place != clamp(place, 0.0, 0.9999))
            break;
        vec2 texel = floor(place * frame.picture_size);
        vec4 face = read_gbuffer(ivec2(texel), FACE_LAYER);
        vec3 shown = position_at((texel + 0.5) / frame.picture_size, face.w);
        float gap = clip.w - face.w, height = dot(shown - origin, face_normal);
        bool faces_ray = dot(face.xyz, ray) < 0.0;
        if (i >= steps && !faces_ray)
            break;
        if (face.w > 0.0 && gap > 0.0 && gap < least_gap && height > 0.3 * pixel + 0.02 * way) {
            nearest = ivec2(texel);
            least_gap = gap;
            nearest_way = way;
            float slant = faces_ray ? max(-dot(face.xyz, normalize(shown)), 0.2) : 1.0;
            is_hit = gap * slant < 2.0 * pixel + 2.5 * reach * part / steps;
        }
    }
    if (!is_hit && cover <= 0.0)
        return Met(vec4(0.0), vec3(0.0), vec3(0.0));
    if (nearest.x < 0) {
        vec3 color = mix(own_color.rgb, v_room_color.rgb, v_room_color.a);
        return Met(vec4(color * hidden_light(ray, cover), 1.0), vec3(0.0), color);
    }
    vec4 light = read_gbuffer(nearest, LIGHT_LAYER);
    vec3 color = read_gbuffer(nearest, COLOR_LAYER).rgb;
    // A surface that the ray only passed behind, long before its end, is not what stopped it.
    vec3 emitted = is_hit || nearest_way > 0.65 * cover ? light.rgb * abs(light.a) : vec3(0.0);
    vec3 vpl = vec3(0.0);
    if (light.a < 0.0 && vpl_count > 0) {
        float area = vpl_power / max(dot(emitted, vec3(1.0)), 1e-30);
        vpl = emitted * (1.0 - left_to_rays(area, nearest_way * nearest_way));
    }
    if (!is_hit || dot(read_gbuffer(nearest, FACE_LAYER).xyz, ray) >= 0.0)
        light.rgb = emitted + color * hidden_light(ray, nearest_way);
    return Met(vec4(light.rgb, 1.0), vpl, color);
}

// A direction within `spread` of another, and above the surface. `seed` is from 0 to 1.
vec3 scatter(vec3 direction, float spread, vec2 seed) {
    vec2 disc = vec2(cos(2.0 * PI * seed.x), sin(2.0 * PI * seed.x)) * sqrt(seed.y) * spread;
    vec3 ray = direction + tangents_of(direction) * disc;
    return normalize(ray + face_normal * max(0.02 - dot(ray, face_normal), 0.0));
}

// Returns the share of the diffuse light that what the rays met would reflect.
vec3 gather(vec3 normal, vec3 mirror, float roughness, int turn) {
    float variant = float(turn / sample_stride * sample_stride) / 16.0;
    vec3 albedo = vec3(0.0);
    vec4 light = vec4(1e-30);
    vec2 area = vec2(1e-30);
    for (int i = turn % sample_stride; i < sample_count; i += sample_stride) {
        // Skipping here keeps neighbouring pixels, which run in step, all busy.
        while (i < sample_count && dot(samples[i].direction, normal) <= 0.01)
            i += sample_stride;
        if (i >= sample_count)
            break;
        vec3 direction = samples[i].direction;
        vec2 lobes = lobes_of(direction, normal, mirror, roughness);
        vec3 seed = fract(variant * vec3(1.0, 7.0, 3.0) + float(i) * vec3(0.8192, 0.6710, 0.5497));
        float rise = dot(direction, face_normal);
        float sunk = smoothstep(0.0, 0.2, -rise); // A bump faces its own surface.
        Met met = Met(vec4(own_light, 1.0) * sunk, vec3(0.0), own_color.rgb * sunk);
        if (rise > 0.01)
            met = trace(i, scatter(direction, samples[i].spread, seed.xy), seed.z, FAR_STEPS);

        vec4 sample_light = vec4(samples[i].light, dot(samples[i].light, vec3(1.0))) * lobes.xxxy;
        vec2 sample_area = samples[i].area * lobes;
        met.light.rgb -= met.vpl;
        nearby.blocked += sample_light * met.light.a;
        nearby.bounced += met.light * sample_area.x;
        nearby.reflected += met.light.rgb * sample_area.y;
        albedo += met.color * sample_area.x;
        light += sample_light;
        area += sample_area;
    }
    nearby = Occlusion(nearby.blocked / light, nearby.bounced / area.x, nearby.reflected / area.y);
    return albedo / area.x;
}

// Each further round would change the light by about `albedo` times what the one before it did.
void add_later_bounces(ivec2 texel, vec3 normal, vec3 albedo) {
    vec3 around = irradiance(normal), again = min(albedo * v_room_color.a, 0.9);
    vec3 before = texelFetch(occlusion, ivec3(texel, 1), 0).rgb -
                  texelFetch(occlusion, ivec3(texel, 0), 0).rgb * around;
    vec3 change = nearby.bounced.rgb - nearby.blocked.rgb * around - before;
    nearby.bounced.rgb += change * again / (1.0 - again);
}

// A smooth surface's lobe is narrower than a sample, so it has a ray of its own.
void reflect_sharply(vec3 mirror, float alpha, int turn, float share) {
    vec3 seed = fract((float(turn) + 0.5) / 16.0 * vec3(1.0, 7.0, 3.0));
    vec3 ray = scatter(mirror, 2.0 * alpha, seed.xy);
    int closest = 0;
    float best = -1.0;
    for (int i = 0; i < sample_count; i++) {
        float match = dot(samples[i].direction, ray);
        if (match > best && dot(samples[i].direction, face_normal) > 0.01) {
            best = match;
            closest = i;
        }
    }
    vec4 met = trace(closest, ray, seed.z, MIRROR_STEPS).light;
    met = mix(met, vec4(own_light, 1.0), smoothstep(0.0, 0.2, -dot(mirror, face_normal)));
    nearby.blocked.a = mix(nearby.blocked.a, met.a, share);
    nearby.reflected = mix(nearby.reflected, met.rgb, share);
}

void main() {
    ivec2 texel = ivec2(gl_FragCoord.xy);
    vec4 face = read_gbuffer(texel, FACE_LAYER), finish = read_gbuffer(texel, NORMAL_LAYER);
    if (finish.xyz != vec3(0.0)) {
        origin = position_at(v_place, face.w);
        face_normal = face.xyz;
        pixel = pixel_height(face.w, frame.picture_size.y);
        vec4 light = read_gbuffer(texel, LIGHT_LAYER);
        own_light = light.rgb * (1.0 - abs(light.a));
        own_color = read_gbuffer(texel, COLOR_LAYER);

        // Its low bits change the fastest, so that the fewest pixels hold every sample.
        int mixed = texel.x ^ texel.y;
        int turn = (mixed & 1) | (texel.y & 1) << 1 | (mixed & 2) << 1 | (texel.y & 2) << 2;
        vec3 mirror = reflect(normalize(origin), finish.xyz);
        vec3 albedo = gather(finish.xyz, mirror, finish.w, turn);
        if (adds_later_bounces)
            add_later_bounces(texel, finish.xyz, albedo);
        if (sharpness_of(finish.w) > 0.0)
            reflect_sharply(mirror, finish.w * finish.w, turn, sharpness_of(finish.w));
    }
    result[0] = nearby.blocked;
    result[1] = nearby.bounced;
    result[2] = vec4(nearby.reflected, 0.0);
    result[FACE_LAYER] = face;
}
