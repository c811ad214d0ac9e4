#include "frame.glsl"
#define VARYING in
#include "varyings.glsl"
#include "surface.glsl"
#include "material.glsl"
#include "brdf.glsl"
#include "lights.glsl"
#include "ambient.glsl"
#include "transmission.glsl"
#include "display.glsl"

out vec4 result; // Premultiplied.

void main() {
    vec4 color = material_color();
#ifndef UNLIT
    Surface surface = material_surface(color.rgb); // Before a discard spoils the derivatives.
#endif
#ifdef ALPHA_MASK
    if (color.a < v_alpha_cutoff)
        discard;
#endif
#ifdef BACK_THEN_FRONT
    if (gl_FrontFacing != (v_shows_front != 0))
        discard;
#endif

#ifndef UNLIT
#ifdef CLEARCOAT
    surface.emissive *= 1.0 - coat_fresnel(surface);
#endif
    vec3 light = surface.emissive + direct_light(surface);
#ifdef TRANSMISSION
    light += transmitted_light(surface);
#endif
#if defined(AMBIENT) || defined(ENVIRONMENT)
    light += ambient_light(surface);
#endif
    color.rgb = display(light);
#endif

#ifdef ALPHA_BLEND
    color = clamp(color, 0.0, 1.0);
    result = vec4(color.rgb * color.a, color.a);
#else
    result = vec4(color.rgb, 1.0);
#endif
}
