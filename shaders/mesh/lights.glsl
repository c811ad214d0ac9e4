// Directional, point and spot lights, as in KHR_lights_punctual. Needs brdf.glsl.
uniform samplerBuffer lights;          // Three texels for each OrrGpuLight; unbounded ones first.
uniform usamplerBuffer cluster_cells;  // Where each cluster's list starts and ends.
uniform usamplerBuffer cluster_lights; // The lists.

#if defined(SHADOWS) && !defined(UNSHADOWED)
#define RECEIVES_SHADOWS
#include "mesh/shadows.glsl"
#endif

vec3 directional_light(Brdf brdf, vec3 position, int index, vec3 to_light) {
    vec4 color = texelFetch(lights, index * 3 + 1);
#if defined(RECEIVES_SHADOWS) && defined(CASCADES)
    color.rgb *= directional_shadow(int(color.a), position, to_light);
#endif
    return brdf_reflect(brdf, to_light) * color.rgb;
}

vec3 local_light(Brdf brdf, vec3 position, int index, vec4 place) {
    vec4 color = texelFetch(lights, index * 3 + 1);
    vec3 to_light = place.xyz - position;
    float distance2 = max(dot(to_light, to_light), 1e-8);
    float nearness = inversesqrt(distance2);
    to_light *= nearness;
    float reach = distance2 * place.w;
    float strength = max(1.0 - reach * reach, 0.0) * nearness * nearness;
#ifdef SPOT_LIGHTS
    vec4 cone = texelFetch(lights, index * 3 + 2);
    float inside = clamp(dot(cone.xyz, to_light) + cone.w, 0.0, 1.0);
    strength *= inside * inside;
#endif
#if defined(RECEIVES_SHADOWS) && defined(LOCAL_SHADOWS)
    if (color.a > 0.0 && strength > 0.0)
        strength *= local_shadow(int(color.a), position, to_light);
#endif
    return brdf_reflect(brdf, to_light) * color.rgb * strength;
}

int cluster_index() {
    vec2 slicing = frame.slice_from_log_depth;
    vec3 place = vec3(gl_FragCoord.xy * frame.tiles_per_pixel,
                      -log2(gl_FragCoord.w) * slicing.x + slicing.y);
    ivec3 cell = clamp(ivec3(place), ivec3(0), frame.cluster_counts - 1);
    return (cell.z * frame.cluster_counts.y + cell.y) * frame.cluster_counts.x + cell.x;
}

vec3 direct_light(Surface s) {
    Brdf brdf = brdf_of(s);
    vec3 sum = vec3(0.0);
#ifdef SUN
    sum += brdf_reflect(brdf, frame.to_sun) * frame.sun_color;
#endif
#ifdef UNBOUNDED_LIGHTS
    for (int i = 0; i < frame.unbounded_light_count; i++) {
        vec4 place = texelFetch(lights, i * 3);
        if (place.w < 0.0)
            sum += directional_light(brdf, s.position, i, place.xyz);
        else
            sum += local_light(brdf, s.position, i, place);
    }
#endif
#ifdef CLUSTERED_LIGHTS
    ivec2 list = ivec2(texelFetch(cluster_cells, cluster_index()).xy);
    for (int i = list.x; i < list.y; i++) {
        int index = int(texelFetch(cluster_lights, i).x);
        sum += local_light(brdf, s.position, index, texelFetch(lights, index * 3));
    }
#endif
    return sum;
}
