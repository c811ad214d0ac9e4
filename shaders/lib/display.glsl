// From light to the colour on the screen. Needs frame.glsl and noise.glsl.
#include "lib/color.glsl"

#if defined(TONE_NEUTRAL)
// Khronos PBR Neutral: colours below the knee come out as authored, less a dielectric's 4% gloss.
vec3 tone_map(vec3 c) {
    const float KNEE = 0.76, ROOM = 1.0 - KNEE, DESATURATION = 0.15;
    float low = min(min(c.r, c.g), min(c.b, 0.08));
    c -= low - 6.25 * low * low;
    float peak = max(max(c.r, c.g), max(c.b, KNEE));
    float squeezed = 1.0 - ROOM * ROOM / (peak + ROOM - KNEE);
    float kept = 1.0 / (DESATURATION * (peak - squeezed) + 1.0);
    return mix(vec3(squeezed), c * (squeezed / peak), kept);
}
#elif defined(TONE_ACES)
// Stephen Hill's fit of the ACES curves. The matrices are written by rows.
vec3 tone_map(vec3 c) {
    const mat3 INTO = mat3(0.59719, 0.35458, 0.04823,
                           0.07600, 0.90834, 0.01566,
                           0.02840, 0.13383, 0.83777);
    const mat3 BACK = mat3(1.60475, -0.53108, -0.07367,
                           -0.10208, 1.10813, -0.00605,
                           -0.00327, -0.07276, 1.07602);
    vec3 v = (c / 0.6) * INTO;
    v = (v * (v + 0.0245786) - 0.000090537) / (v * (0.983729 * v + 0.4329510) + 0.238081);
    return v * BACK;
}
#elif defined(TONE_AGX)
// Troy Sobotka's AgX, with Benjamin Wrensch's fit of its curve. The matrices are written by rows.
vec3 tone_map(vec3 c) {
    const mat3 INTO = mat3(0.842479, 0.078434, 0.079224,
                           0.042328, 0.878469, 0.079166,
                           0.042376, 0.078434, 0.879143);
    const mat3 BACK = mat3(1.196879, -0.098021, -0.099030,
                           -0.052897, 1.151903, -0.098961,
                           -0.052972, -0.098043, 1.151074);
    vec3 x = clamp((log2(max(c * INTO, 1e-10)) + 12.47393) / 16.5, 0.0, 1.0);
    vec3 v = (((((15.5 * x - 40.14) * x + 31.96) * x - 6.868) * x + 0.4298) * x + 0.1191) * x - 0.00232;
    return pow(max(v * BACK, 0.0), vec3(2.2));
}
#else
vec3 tone_map(vec3 c) {
    return c;
}
#endif

// What need not be blended is written as it is stored, which costs less than a curve for each sample.
// A `dither` of 1 hides the steps of a gradient, and leaves a colour that is a whole byte as it is.
vec4 encoded(vec4 color, float dither) {
#ifdef ENCODED
    return vec4(linear_to_srgb(clamp(color.rgb, 0.0, 1.0)) + dither * (pixel_noise() - 0.5) * (0.88 / 255.0), color.a);
#else
    return color;
#endif
}

// An even colour has no steps to hide.
float dither_of(vec3 light) {
    float sum = light.r + light.g + light.b;
    return step(1e-6 * sum + 1e-30, fwidth(sum));
}

// The result is linear.
vec3 display_exposed(vec3 light) {
    vec3 c = clamp(tone_map(clamp(light, 0.0, 1e12)), 0.0, 1.0);
#ifdef GAMMA22
    c = srgb_to_linear(pow(c, vec3(1.0 / 2.2)));
#endif
    return c;
}

vec3 display(vec3 light) {
#ifdef RADIANCE
    return clamp(light, 0.0, 6e4); // For a target of half floats.
#else
    return display_exposed(light * frame.exposure);
#endif
}

// A colour that is shown as given, in the units of what is drawn to.
vec3 as_given(vec3 color) {
#ifdef RADIANCE
    return color / max(frame.exposure, 1e-4);
#else
    return color;
#endif
}

// The part of the exposed light that bloom spreads: what is above white, in the same hue.
vec3 glare_of(vec3 light) {
    vec3 c = clamp(light, 0.0, 1e12);
    float peak = max(max(c.r, c.g), max(c.b, 1.0));
    return c * (min((peak - 1.0) / BRIGHTEST_GLARE, 1.0) / peak);
}

#if defined(BLOOM) || defined(LINEAR_LIGHT)
layout(location = 1) out vec4 second; // The glare, or else the exposed light itself.
#endif

// `clear` is the share that fog leaves.
void write_second(vec3 exposed, float clear, float alpha) {
#ifdef LINEAR_LIGHT
    second = vec4(mix(frame.fog_color, clamp(exposed, 0.0, 6e4), clear), 1.0) * alpha;
#elif defined(BLOOM)
    second = vec4(glare_of(exposed) * clear, 1.0) * alpha;
#endif
}
