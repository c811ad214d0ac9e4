// Shades every mesh, in every pass. The features of engine/render/shader/programs.h choose what is done.
#include "lib/frame.glsl"
#include "lib/pixel.glsl"
#include "gi/occlusion.glsl"
#define VARYING in
#include "mesh/varyings.glsl"
#include "mesh/surface.glsl"
#include "mesh/material.glsl"
#include "mesh/user_surface.glsl"
#include "mesh/brdf.glsl"
#include "mesh/lights.glsl"
#include "mesh/ambient.glsl"
#include "mesh/transmission.glsl"
#include "lib/display.glsl"
#include "mesh/finish.glsl"

void main() {
    begin_pixel();
    vec4 color = material_color();
#ifdef HAS_SURFACE
    Surface surface = material_surface(color.rgb); // Before a discard spoils the derivatives.
#endif
#ifdef USER_SURFACE
    apply_user_surface(surface, color);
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
    surface.occlusion = remaining_occlusion(surface.occlusion);
    light += ambient_light(surface);
#endif
    finish_lit(surface, light, color.a);
#else
    finish_unlit(color);
#endif
}
