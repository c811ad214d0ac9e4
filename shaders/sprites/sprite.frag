// Soft particles: a sprite fades out where it comes near what is behind it, in place of a depth test.
#include "lib/frame.glsl"
#include "lib/noise.glsl"
#include "lib/display.glsl"

#ifdef MSAA
uniform sampler2DMS depths;
#else
uniform sampler2D depths;
#endif
#if defined(MSAA) && !defined(POINTS)
const int SAMPLES = MSAA;
#else
const int SAMPLES = 1;
#endif
uniform sampler2D image;

#ifndef POINTS
in vec2 v_corner;
#endif
flat in vec4 v_color;
flat in vec4 v_softness;
#if defined(FOG) && !defined(ADDITIVE)
flat in float v_clear;
#endif
layout(location = 0) out vec4 result; // Premultiplied.

// How many of its radii there are between it and what is behind, up to 1.
float softness() {
    float sum = 0.0;
    for (int i = 0; i < SAMPLES; i++) {
        float behind = v_softness.x + v_softness.y * texelFetch(depths, ivec2(gl_FragCoord.xy), i).r;
#ifdef ORTHOGRAPHIC
        sum += clamp(behind / v_softness.z - v_softness.w, 0.0, 1.0);
#else
        sum += clamp(1.0 / behind - v_softness.w, 0.0, 1.0);
#endif
    }
    return sum / float(SAMPLES);
}

void main() {
#ifdef POINTS
    vec2 corner = (gl_PointCoord * 2.0 - 1.0) * vec2(1.0, -1.0);
#else
    vec2 corner = v_corner;
#endif
#ifdef TEXTURED
    vec4 shape = texture(image, corner * vec2(0.5, -0.5) + 0.5);
#else
    vec4 shape = vec4(1.0 - smoothstep(0.0, 1.0, dot(corner, corner)));
#endif
    vec4 color = shape * vec4(v_color.rgb, 1.0) * (v_color.a * softness());
#ifdef ADDITIVE
    color.a = max(max(color.r, color.g), color.b);
#elif defined(FOG)
    color.rgb = mix(frame.fog_color * color.a, color.rgb, v_clear);
#endif
    result = vec4(as_given(color.rgb), color.a);
#if defined(BLOOM) && defined(ADDITIVE)
    second = vec4(color.rgb * (2.0 / BRIGHTEST_GLARE), 0.0); // What adds light is taken to be above white.
#elif defined(BLOOM)
    second = vec4(vec3(0.0), color.a);
#elif defined(LINEAR_LIGHT)
    second = color;
#endif
}
