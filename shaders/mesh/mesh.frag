// Shades every mesh, in every pass. The macros of engine/render/shader/defines.h choose what is done.
#ifdef LATE_DEPTH
#extension GL_ARB_shader_stencil_export : require
#endif
#define FRAGMENT_STAGE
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
#ifdef LATE_DEPTH
    // With MSAA, llvmpipe's early depth test spares no pixel, and its late one at least spares those
    // outside the triangle. Any write to the stencil, of which there is none, chooses that.
    gl_FragStencilRefARB = 0;
#endif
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

#if defined(DEPTH_ONLY)
#elif !defined(UNLIT)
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
