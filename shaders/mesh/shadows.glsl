// The share of a light that reaches a point, by percentage-closer filtering with a receiver-plane
// depth bias (Isidoro, 2006). engine/render/lighting/shadows.h lays the maps out. Needs pixel.glsl
// and noise.glsl.
uniform sampler2DArray shadow_maps;

const int MAX_CASCADES = 6;

// `at` is in the map's clip space, with a depth from 0 to 1. Each of 4 by 4 texels is compared with
// the surface's own plane there, whose height is rise * (x, y, 1), so the only allowance needed is a fraction of a
// texel, at any scale and any angle. The filter widens with the distance to the caster.
// `found` is the sum of the gaps to casters, and their number.
float filter_shadow(float map, vec3 at, vec3 rise, float texel_depth, out vec2 found) {
    const vec4 ACROSS = vec4(-0.5, 0.5, 0.5, -0.5), UP = vec4(0.5, 0.5, -0.5, -0.5);
    vec2 place = (at.xy * 0.5 + 0.5) * frame.shadow_side, centre = floor(place + 0.5);
    vec4 blocked[4], gaps = vec4(0.0), count = vec4(0.0);
    for (int i = 0; i < 4; i++) {
        vec2 corner = centre + (vec2(i & 1, i >> 1) * 2.0 - 1.0), off = corner - place;
        vec4 own = max(dot(rise, vec3(off, 1.0)) + (rise.x * ACROSS + rise.y * UP), 0.0);
        vec4 gap = textureGather(shadow_maps, vec3(corner * (1.0 / frame.shadow_side), map)) - at.z - own;
        blocked[i] = step(0.5 * texel_depth, gap);
        gaps += gap * blocked[i];
        count += blocked[i];
    }
    found = vec2(dot(gaps, vec4(1.0)), dot(count, vec4(1.0)));
    float gap = found.x / (max(found.y, 1.0) * texel_depth);
    float radius = clamp(1.0 + gap * 0.04, 1.0, 2.0);
    const vec4 STEPS = vec4(-1.5, -0.5, 0.5, 1.5);
    vec4 x = max(radius - abs(centre.x - place.x + STEPS), 0.0);
    vec4 y = max(radius - abs(centre.y - place.y + STEPS), 0.0);
    vec4 rows = vec4(dot(vec4(blocked[0].wz, blocked[1].wz), x),
                     dot(vec4(blocked[0].xy, blocked[1].xy), x),
                     dot(vec4(blocked[2].wz, blocked[3].wz), x),
                     dot(vec4(blocked[2].xy, blocked[3].xy), x));
    return max(1.0 - dot(rows, y) / (dot(x, vec4(1.0)) * dot(y, vec4(1.0))), 0.0);
}

#ifdef SIZED_LIGHTS
float edge_radius = 0.0; // In texels, of the last soft shadow.

// A wide edge is the mean of a quad of pixels, whose taps differ. Not for a branch or a loop.
float denoised(float lit) {
    vec2 side = floor(mod(gl_FragCoord.xy, 2.0)) - 0.5;
    float mean = lit - dFdx(lit) * side.x;
    mean -= dFdy(mean) * side.y;
    return mix(lit, clamp(mean, 0.0, 1.0), clamp(edge_radius * 0.25 - 0.5, 0.0, 1.0));
}

// Percentage-closer soft shadows (Fernando, 2005). The edge's radius is `growth` texels for each unit
// of depth between the caster and the point, and that gap is `farthest` at most.
float soft_shadow(float map, vec3 at, vec3 rise, float texel_depth, float growth, float farthest) {
    const float WIDEST = 56.0;
    float searches = 8.0 + 2.0 * frame.max_taps, taps = 8.0 + 4.0 * frame.max_taps;
    vec2 found; // A thin caster may slip between the searches, so it starts with those that are nearest.
    float sharp = filter_shadow(map, at, rise, texel_depth, found), reach = min(growth * farthest, WIDEST);
    vec2 place = (at.xy * 0.5 + 0.5) * frame.shadow_side, way = noisy_way();
    found = found / max(found.y, 1.0) + vec2(0.0, 1e-9);
    float i = 0.0, lit = 0.0;
    edge_radius = 0.0;
    if (reach <= 1.0)
        return sharp;
    do {
        vec2 point = disc_point(i, searches, way);
        vec2 texel = clamp(floor(place + point * length(point) * reach), 0.0, frame.shadow_side - 1.0);
        vec2 off = texel + 0.5 - place;
        float gap = texelFetch(shadow_maps, ivec3(texel, map), 0).r - at.z - max(dot(rise, vec3(off, 1.0)), 0.0);
        // Only a caster whose own edge can reach this far counts.
        if (gap > texel_depth * (0.5 + 0.1 * length(off)) && gap * growth > 0.7 * length(off) - 1.0)
            found += vec2(gap, 1.0);
    } while (++i < searches);
    float radius = edge_radius = min(found.x / found.y * growth, WIDEST);
    if (radius <= 1.0)
        return sharp;
    i = 0.0;
    do {
        vec2 texel = clamp(floor(place + disc_point(i, taps, way) * radius), 0.0, frame.shadow_side - 1.0);
        vec2 off = texel + 0.5 - place;
        float gap = texelFetch(shadow_maps, ivec3(texel, map), 0).r - at.z - max(dot(rise, vec3(off, 1.0)), 0.0);
        lit += step(gap, texel_depth * (0.5 + 0.1 * length(off)));
    } while (++i < taps);
    return mix(sharp, lit / taps, clamp(radius * 0.5 - 0.5, 0.0, 1.0));
}
#else
float soft_shadow(float map, vec3 at, vec3 rise, float texel_depth, float growth, float farthest) {
    vec2 found;
    return filter_shadow(map, at, rise, texel_depth, found);
}

float denoised(float lit) {
    return lit;
}
#endif

// Where light grazes a tunnel's inner wall, that is at the tunnel's edge in the map. So the whole filter
// is moved off the surface, by this many texels.
float lift_at(float cosine) {
    return clamp(3.5 - 14.0 * cosine, 0.0, 2.6);
}

// How far the point is from the surface's own texels.
float normal_offset(float texel, vec3 position, float lift) {
    return (0.3 + lift) * texel + dot(abs(position), vec3(2e-6));
}

// The finest cascade that holds the point decides, and fades into the next at its edge.
float directional_shadow(Light light, vec4 cascades[MAX_CASCADES], vec3 position) {
    mat3 axes = mat3(light.shadow.xyz, cross(light.place.xyz, light.shadow.xyz), light.place.xyz);
    vec3 point = position * axes - vec3(0.0, 0.0, light.color.w), normal = face_normal * axes;
    float lift = lift_at(normal.z);
    vec3 slope = vec3(normal.xy, lift) * (-max(normal.z, 0.0) / max(normal.z * normal.z, 1e-8));
    float first = floor(light.shadow.w / 8.0), count = light.shadow.w - first * 8.0;
    float lit = 0.0, undecided = 1.0, next = 0.0;
    do {
        vec4 cascade = vec4(2.0, 2.0, 1.0, 1.0);
        float index = count;
        for (int i = MAX_CASCADES - 1; i >= 0; i--) {
            bool holds = float(i) >= next && all(lessThan(abs(point.xy * cascades[i].z + cascades[i].xy), vec2(0.99)));
            cascade = holds ? cascades[i] : cascade;
            index = holds ? float(i) : index;
        }
        float texel = 2.0 / (cascade.z * frame.shadow_side), texel_depth = 0.5 * texel * cascade.w;
        vec3 at = (point + normal * normal_offset(texel, position, lift)) * cascade.zzw;
        at = vec3(at.xy + cascade.xy, at.z * 0.5 + 0.5);
        float share = index < count ? clamp((0.99 - brightest(abs(point * cascade.zzw + vec3(cascade.xy, 0.0)))) * 12.5, 0.0, 1.0) : 0.0;
        lit += undecided * share * soft_shadow(first + index, at, slope * texel_depth, texel_depth,
                                               light.radius / texel_depth, 1.01 - at.z);
        undecided *= 1.0 - share;
        next = index + 1.0;
    } while (undecided > 0.0 && next < count);
    return lit + undecided;
}

// `to_light` is a unit vector.
float local_shadow(Light light, bool is_cube, vec3 position, vec3 to_light, float distance) {
    const float CUBE_SLOPE = 1.015; // With filter_room, in engine/render/lighting/shadows.c.
    float map = floor(light.shadow.w / 8.0), near = light.color.w;
    vec3 forward = -normalize(light.cone.xyz), right = light.shadow.xyz;
    if (is_cube) {
        vec3 size = abs(to_light);
        float on_x = step(max(size.y, size.z), size.x), on_y = (1.0 - on_x) * step(size.z, size.y);
        vec3 axis = vec3(on_x, on_y, 1.0 - on_x - on_y);
        float is_negative = step(0.0, dot(axis, to_light));
        map += axis.y * 2.0 + axis.z * 4.0 + is_negative;
        forward = axis * (1.0 - 2.0 * is_negative);
        right = vec3(forward.z - forward.y, 0.0, -forward.x) / CUBE_SLOPE;
    }
    mat3 axes = mat3(right, cross(forward, right), forward);
    float slope2 = 1.0 / dot(right, right);
    vec3 point = -to_light * distance * axes, normal = face_normal * axes;
    float texel = point.z * sqrt(slope2) * (2.0 / frame.shadow_side);
    float cosine = dot(face_normal, to_light), lift = lift_at(cosine);
    point += normal * normal_offset(texel, position, lift);
    vec3 at = vec3(point.xy, near) / point.z;
    float depth_of_a_metre = at.z / distance;
    vec3 rise = vec3(normal.xy * (slope2 * near / distance * (2.0 / frame.shadow_side)), lift * depth_of_a_metre * texel) *
                (-max(cosine, 0.0) / max(cosine * cosine, 1e-8));
    float lit = soft_shadow(map, at, rise, depth_of_a_metre * texel, light.radius / (at.z * texel), 4.0 * at.z);
    return point.z > 0.0 ? lit : 0.0;
}
