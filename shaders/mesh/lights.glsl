// Directional, point and spot lights, as in KHR_lights_punctual. Needs brdf.glsl.
//
// llvmpipe runs both sides of every branch, and a loop's body once more than a test at its top
// allows. So the main lights are unrolled by their kinds, and loops test at the bottom.
uniform samplerBuffer lights;          // Four texels for each OrrGpuLight; unbounded ones first.
uniform usamplerBuffer cluster_cells;  // Where each cluster's list starts and ends.
uniform usamplerBuffer cluster_lights; // The lists.

struct Light { // OrrGpuLight, in engine/render/frame.h.
    vec4 place, color, cone, shadow;
    float radius;
};

uniform vec4 main_radii;
uniform float first_radius; // The texel of `lights` at which those of the others start.

bool ignores_shadows = false;

const int IS_LOCAL = 2, HAS_CONE = 4, HAS_SHADOWS = 8, HAS_CUBE = 16; // OrrLightKind

#ifdef SHADOWS
#include "mesh/shadows.glsl"
#endif

vec3 local_light(Brdf brdf, vec3 position, Light light, int kind) {
    vec3 to_light = light.place.xyz - position;
    float distance2 = max(dot(to_light, to_light), 1e-8);
    float nearness = inversesqrt(distance2);
    to_light *= nearness;
    float reach = distance2 * light.place.w;
    float strength = max(1.0 - reach * reach, 0.0) * nearness * nearness;
    if ((kind & HAS_CONE) != 0) {
        float inside = clamp(dot(light.cone.xyz, to_light) + light.cone.w, 0.0, 1.0);
        strength *= inside * inside;
    }
#ifdef SHADOWS
    if ((kind & HAS_SHADOWS) != 0 && light.shadow.w > 0.0 && strength > 0.0 && !ignores_shadows)
        strength *= local_shadow(light, (kind & HAS_CUBE) != 0, position, to_light,
                                 distance2 * nearness);
#endif
    return brdf_reflect(widened(brdf, light.radius * nearness), to_light) * light.color.rgb * strength;
}

vec3 main_light(Brdf brdf, vec3 position, Light light, int kind) {
    if ((kind & IS_LOCAL) != 0)
        return local_light(brdf, position, light, kind);
#ifdef SHADOWS
    if ((kind & HAS_SHADOWS) != 0 && light.shadow.w > 0.0 && !ignores_shadows)
        light.color.rgb *= denoised(directional_shadow(light, vec4[](frame.cascade0, frame.cascade1,
            frame.cascade2, frame.cascade3, frame.cascade4, frame.cascade5), position));
#endif
    return brdf_reflect(widened(brdf, light.radius), light.place.xyz) * light.color.rgb;
}

Light listed_light(int index) {
    float radius = 0.0;
#ifdef SIZED_LIGHTS
    radius = texelFetch(lights, int(first_radius) + index / 4)[index % 4];
#endif
    return Light(texelFetch(lights, index * 4), texelFetch(lights, index * 4 + 1),
                 texelFetch(lights, index * 4 + 2), texelFetch(lights, index * 4 + 3), radius);
}

vec3 listed_local_light(Brdf brdf, vec3 position, Light light) {
    int kind = IS_LOCAL;
#ifdef SPOT_LIGHTS
    kind |= HAS_CONE;
#endif
#ifdef LOCAL_SHADOWS
    kind |= HAS_SHADOWS | ((int(light.shadow.w) & 7) > 1 ? HAS_CUBE : 0);
#endif
    return local_light(brdf, position, light, kind);
}

// Its cascades are in `lights` too, from the texel that its cone's x gives.
vec3 listed_directional_light(Brdf brdf, vec3 position, Light light) {
#if defined(SHADOWS) && defined(CASCADES)
    if (light.shadow.w > 0.0 && !ignores_shadows) {
        vec4 cascades[MAX_CASCADES];
        for (int i = 0; i < MAX_CASCADES; i++)
            cascades[i] = texelFetch(lights, int(light.cone.x) + i);
        light.color.rgb *= directional_shadow(light, cascades, position);
    }
#endif
    return brdf_reflect(widened(brdf, light.radius), light.place.xyz) * light.color.rgb;
}

int cluster_index(vec3 position) {
    vec2 slicing = frame.slice_from_log_depth;
    vec3 place = vec3(gl_FragCoord.xy * frame.tiles_per_pixel,
                      log2(depth_of(position)) * slicing.x + slicing.y);
    ivec3 cell = clamp(ivec3(place), ivec3(0), frame.cluster_counts - 1);
    return (cell.z * frame.cluster_counts.y + cell.y) * frame.cluster_counts.x + cell.x;
}

vec3 direct_light(Surface s) {
    Brdf brdf = brdf_of(s);
    vec3 sum = vec3(0.0);
#ifdef LIGHT0
    sum += main_light(brdf, s.position,
                      Light(frame.place0, frame.color0, frame.cone0, frame.shadow0, main_radii[0]), LIGHT0);
#endif
#ifdef LIGHT1
    sum += main_light(brdf, s.position,
                      Light(frame.place1, frame.color1, frame.cone1, frame.shadow1, main_radii[1]), LIGHT1);
#endif
#ifdef LIGHT2
    sum += main_light(brdf, s.position,
                      Light(frame.place2, frame.color2, frame.cone2, frame.shadow2, main_radii[2]), LIGHT2);
#endif
#ifdef LIGHT3
    sum += main_light(brdf, s.position,
                      Light(frame.place3, frame.color3, frame.cone3, frame.shadow3, main_radii[3]), LIGHT3);
#endif
#ifdef UNBOUNDED_LIGHTS
    int index = 0;
    do {
        Light light = listed_light(index);
        if (light.place.w < 0.0)
            sum += listed_directional_light(brdf, s.position, light);
        else
            sum += listed_local_light(brdf, s.position, light);
    } while (++index < frame.unbounded_light_count);
#endif
#ifdef CLUSTERED_LIGHTS
    ivec2 list = ivec2(texelFetch(cluster_cells, cluster_index(s.position)).xy);
    if (list.x < list.y && !IS_HIDDEN) {
        do {
            Light light = listed_light(int(texelFetch(cluster_lights, list.x).x));
            sum += listed_local_light(brdf, s.position, light);
        } while (++list.x < list.y);
    }
#endif
    return sum;
}
