// Places sprites: small ones as POINTS, and others as two triangles each that face the view.
#include "lib/frame.glsl"
#include "lib/color.glsl"
#define VERTEX_STAGE
#include "lib/pixel.glsl"

#ifdef POINTS
layout(location = 0) in vec4 sprite; // Its position, and its age from 0 to 1.
#else
uniform samplerBuffer sprites;
out vec2 v_corner;
#endif
uniform vec2 sizes, depth_range;
uniform vec4 start_color, end_color;

flat out vec4 v_color;
flat out vec4 v_softness; // For softness(), since llvmpipe reads a uniform slowly.

#if defined(FOG) && !defined(ADDITIVE)
flat out float v_clear;
#endif

void main() {
#ifndef POINTS
    vec4 sprite = texelFetch(sprites, gl_VertexID / 6);
#endif
    vec3 relative = sprite.xyz - frame.eye;
    gl_Position = frame.clip_from_relative * vec4(relative, 1.0);
    float size = mix(sizes.x, sizes.y, sprite.w);
    float pixels = size * frame.picture_size.y / (2.0 * length(frame.ray_up) * gl_Position.w);
    // One that is too small to draw is larger and fainter, so that it does not flicker.
    float drawn = max(pixels, 2.0);
    v_color = mix(start_color, end_color, sprite.w);
    v_color = vec4(srgb_to_linear(v_color.rgb), v_color.a * pixels * pixels / (drawn * drawn));
    float depth = depth_of(relative), radius = max(size / 2.0, 1e-9);
    v_color.a *= clamp((depth - depth_range.x) / radius, 0.0, 1.0);
    // What a depth buffer holds is linear in the depth, or in its inverse.
#ifdef ORTHOGRAPHIC
    v_softness = vec4(depth_range.y, depth_range.x - depth_range.y, radius, depth / radius);
#else
    v_softness = vec4(1.0 / depth_range.y, 1.0 / depth_range.x - 1.0 / depth_range.y, 1.0, 0.0) * radius;
    v_softness.w = depth / radius;
#endif
#if defined(FOG) && defined(ADDITIVE)
    v_color.a *= clearness(relative);
#elif defined(FOG)
    v_clear = clearness(relative);
#endif
#ifdef POINTS
    gl_PointSize = drawn;
#else
    int corner = gl_VertexID % 6;
    v_corner = vec2(0x16 >> corner & 1, 0x34 >> corner & 1) * 2.0 - 1.0;
    gl_Position.xy += v_corner * drawn / frame.picture_size * gl_Position.w;
#endif
}
