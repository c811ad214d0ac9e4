// The share of a light that reaches a point. Needs pixel.glsl, and `lights`, which ends with the
// rows of each map's OrrDepthView.
uniform sampler2DArrayShadow shadow_maps;

const float SHADOW_SIDE = 1024.0; // ORR_SHADOW_SIDE

mat3x4 shadow_rows(int map) {
    int first = (frame.light_count + map) * 3;
    return mat3x4(texelFetch(lights, first), texelFetch(lights, first + 1),
                  texelFetch(lights, first + 2));
}

// `rows` give clip space, with a depth from 0 to 1. Every allowance is measured in the map's own
// texels, so it suits any scale, and none moves the point towards the light, which would part a
// shadow from its caster.
float filter_shadow(int map, mat4 rows, vec3 position, vec3 to_light) {
    float texel = 2.0 * dot(vec4(position, 1.0), rows[3]) / (length(rows[0].xyz) * SHADOW_SIDE);
    float cosine = dot(face_normal, to_light);
    float lift = texel * (1.45 * sqrt(max(1.0 - cosine * cosine, 0.0)) + 0.3);
    vec4 clip = vec4(position + face_normal * (lift + length(position) * 2e-6), 1.0) * rows;
    vec3 at = clip.xyz / clip.w;

    // Taps follow the surface where it rises towards the light.
    mat2x3 tangents = tangents_of(face_normal) * (texel * SHADOW_SIDE / clip.w);
    vec4 u = vec4(tangents[0], 0.0) * rows, v = vec4(tangents[1], 0.0) * rows;
    vec3 plane = cross(u.xyz - at * u.w, v.xyz - at * v.w);
    vec2 rise = -plane.xy * plane.z / max(plane.z * plane.z, 1e-8) * (2.0 / SHADOW_SIDE);

    float sum = 0.0;
    for (float y = -1.0; y <= 1.0; y++) {
        for (float x = -1.0; x <= 1.0; x++) {
            vec2 place = at.xy * 0.5 + 0.5 + vec2(x, y) / SHADOW_SIDE;
            float depth = at.z + max(dot(rise, vec2(x, y)), 0.0);
            sum += textureGrad(shadow_maps, vec4(place, map, depth), vec2(0.0), vec2(0.0));
        }
    }
    return sum / 9.0;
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
