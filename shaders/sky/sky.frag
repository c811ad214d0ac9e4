// The environment's image, behind the scene.
#include "lib/frame.glsl"
#include "lib/noise.glsl"
#include "lib/display.glsl"
#include "sky/panorama.glsl"

uniform vec4 sun; // Its direction and its radius.
uniform vec3 sun_light;

in vec3 v_ray;
layout(location = 0) out vec4 result;

// Fog that has no height is taken to be a layer this deep, so that the sky shows overhead.
const float LAYER = 20.0;

float clearness_towards(vec3 ray) {
#if defined(FOG) && FOG > 1
    float overhead = exp(min(-frame.eye.y * frame.fog_falloff, 40.0)) / frame.fog_falloff;
#else
    float overhead = LAYER;
#endif
    return exp(-frame.fog_density * overhead / max(ray.y, 1e-6));
}

void main() {
    vec3 light = read_sky(v_ray) * frame.sky_scale;
#ifdef SUN
    float away = distance(normalize(v_ray), sun.xyz), pixel = fwidth(away) + 1e-9;
    light += sun_light * clamp((sun.w - away) / pixel + 0.5, 0.0, 1.0) * step(0.0, v_ray.y);
#endif
    vec3 color = display(light);
    float clear = 1.0;
#ifdef FOG
    clear = clearness_towards(normalize(v_ray));
    color = mix(as_given(frame.fog_color), color, clear);
#endif
    result = encoded(vec4(color, 1.0), min(8.0 * clear, 1.0) * dither_of(color));
#if defined(RADIANCE) && !defined(FOG)
    result.a = 0.0; // In the transmission buffer, that is how far it has had its fog.
#endif
    write_second(light * frame.exposure, clear, 1.0);
}
