// Calls a scene's own effect, as mesh/user_surface.glsl does its surface. For develop.frag.
#ifdef USER_EFFECT
#include "lib/loop_guard.glsl"

struct user_Pixel {
    vec3 color;
    vec2 uv, size;
    float depth, time;
};

void user_effect(inout user_Pixel p);

vec3 scene_color(vec2 place) {
    return textureLod(light, vec2(place.x, 1.0 - place.y), 0.0).rgb;
}

// What is unlit, or the background, escapes tone mapping for as long as its light is still much the
// same. Any other residual belongs to the very light that was there.
vec3 residual_after(vec3 residual, vec3 was, vec3 now) {
    vec3 escaped = min(was, 1.0) - display_exposed(was);
    float unlit = clamp(dot(residual, escaped) / max(dot(escaped, escaped), 1e-12), 0.0, 1.0);
    float change = distance(now, was) / max(length(was), 1e-6);
    return (min(now, 1.0) - display_exposed(now)) * unlit * clamp(2.0 - change, 0.0, 1.0) +
           (residual - escaped * unlit) * max(1.0 - 3.0 * change, 0.0);
}

void apply_user_effect(inout vec3 exposed, inout vec3 residual) {
    vec2 place = gl_FragCoord.xy / frame.picture_size;
    user_Pixel own = user_Pixel(exposed, vec2(place.x, 1.0 - place.y), frame.picture_size,
                                levelled(texelFetch(sharp_rest, ivec2(gl_FragCoord.xy), 0).a), frame.time);
    user_effect(own);
#ifdef MAX_LOOP_ROUNDS
    report_runaway();
#endif
    vec3 changed = clamp(mix(own.color, vec3(0.0), isnan(own.color)), 0.0, 6e4);
    residual = residual_after(residual, exposed, changed);
    exposed = changed;
}
#endif
