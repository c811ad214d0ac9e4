// The share of a light that reaches a point. Needs pixel.glsl, and `lights`, which ends with the
// rows of each map's OrrDepthView.
uniform sampler2DArray shadow_maps;

const float SHADOW_SIDE = 1024.0; // ORR_SHADOW_SIDE

mat3x4 shadow_rows(int map) {
    int first = (frame.light_count + map) * 3;
    return mat3x4(texelFetch(lights, first), texelFetch(lights, first + 1),
                  texelFetch(lights, first + 2));
}

// How a step in the world moves a point of the map, at `at`, times its w.
vec3 moved(mat4 rows, vec3 at, vec3 way) {
    vec4 clip = vec4(way, 0.0) * rows;
    return clip.xyz - at * clip.w;
}

// `rows` give clip space, with a depth from 0 to 1. Each of 6 by 6 texels is compared with the
// surface's own plane there, so the only allowance needed is a fraction of a texel, at any scale and
// any angle. The filter widens with the distance to the caster.
float filter_shadow(int map, mat4 rows, vec3 position, vec3 to_light) {
    float texel = 2.0 * dot(vec4(position, 1.0), rows[3]) / (length(rows[0].xyz) * SHADOW_SIDE);
    vec4 clip = vec4(position + face_normal * (0.3 * texel + length(position) * 2e-6), 1.0) * rows;
    vec3 at = clip.xyz / clip.w;
    mat2x3 tangents = tangents_of(face_normal) * (texel * SHADOW_SIDE / clip.w);
    vec3 plane = cross(moved(rows, at, tangents[0]), moved(rows, at, tangents[1]));
    vec2 rise = -plane.xy * plane.z / max(plane.z * plane.z, 1e-8) * (2.0 / SHADOW_SIDE);
    float texel_depth = moved(rows, at, to_light).z * texel / clip.w;

    const vec4 ACROSS = vec4(-0.5, 0.5, 0.5, -0.5), UP = vec4(0.5, 0.5, -0.5, -0.5);
    vec2 place = (at.xy * 0.5 + 0.5) * SHADOW_SIDE, first = round(place) - 2.0;
    vec4 blocked[9], gaps = vec4(0.0), count = vec4(0.0);
    for (int i = 0; i < 9; i++) {
        vec2 corner = first + 2.0 * vec2(i % 3, i / 3), off = corner - place;
        vec4 own = at.z + max(rise.x * (off.x + ACROSS) + rise.y * (off.y + UP), 0.0);
        vec4 gap = textureGather(shadow_maps, vec3(corner / SHADOW_SIDE, map)) - own;
        blocked[i] = step(0.5 * texel_depth, gap);
        gaps += gap * blocked[i];
        count += blocked[i];
    }
    float gap = dot(gaps, vec4(1.0)) / (max(dot(count, vec4(1.0)), 1.0) * texel_depth);
    float radius = clamp(1.0 + gap * 0.04, 1.0, 3.0);
    vec4 dark = vec4(0.0), total = vec4(0.0);
    for (int i = 0; i < 9; i++) {
        vec2 off = first + 2.0 * vec2(i % 3, i / 3) - place;
        vec4 weight = max(radius - abs(off.x + ACROSS), 0.0) * max(radius - abs(off.y + UP), 0.0);
        dark += weight * blocked[i];
        total += weight;
    }
    return 1.0 - dot(dark, vec4(1.0)) / dot(total, vec4(1.0));
}

// `maps` is what orr_shadows_add returned. The finest cascade that holds the point decides.
float directional_shadow(int maps, vec3 position, vec3 to_light) {
    const vec4 ONE = vec4(0.0, 0.0, 0.0, 1.0);
    float lit = 0.0, undecided = 1.0;
    int map = maps >> 3, end = map + (maps & 7);
    while (map < end && undecided > 0.0) {
        mat3x4 rows;
        float share = 0.0;
        for (; map < end && share == 0.0; map++) {
            rows = shadow_rows(map);
            vec3 at = abs(vec4(position, 1.0) * rows);
            share = clamp((0.99 - max(max(at.x, at.y), at.z)) / 0.08, 0.0, 1.0);
        }
        mat4 clip = mat4(rows[0], rows[1], (rows[2] + ONE) * 0.5, ONE);
        lit += undecided * share * filter_shadow(map - 1, clip, position, to_light);
        undecided *= 1.0 - share;
    }
    return lit + undecided;
}

float local_shadow(int maps, vec3 position, vec3 to_light) {
    int map = maps >> 3;
    if ((maps & 7) > 1) {
        vec3 size = abs(to_light);
        int axis = size.x >= max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
        map += axis * 2 + int(to_light[axis] > 0.0);
    }
    mat3x4 rows = shadow_rows(map);
    mat4 clip = mat4(rows[0], rows[1], vec4(0.0, 0.0, 0.0, 1.0), rows[2]);
    return filter_shadow(map, clip, position, to_light);
}
