// Shades every mesh, in every pass. The macros of engine/render/shader/defines.h choose what is done.
#ifdef LATE_DEPTH
#extension GL_ARB_shader_stencil_export : require
#endif
#if defined(DENSE_LIGHTS) && defined(RELAY) && defined(GL_ARB_ES3_1_compatibility)
#extension GL_ARB_ES3_1_compatibility : require
#define IS_HIDDEN gl_HelperInvocation // With MSAA, llvmpipe runs the shader for hidden pixels too.
#else
#define IS_HIDDEN false
#endif
#define FRAGMENT_STAGE
#include "lib/frame.glsl"
#include "lib/pixel.glsl"
#include "lib/noise.glsl"
#include "lib/octahedral.glsl"
#include "gi/occlusion.glsl"
#define VARYING in
#include "mesh/varyings.glsl"
#include "mesh/surface.glsl"
#include "mesh/material.glsl"
#include "mesh/coverage.glsl"
#include "mesh/stroke.glsl"
#include "mesh/user_surface.glsl"
#include "mesh/brdf.glsl"
#include "mesh/iridescence.glsl"
#include "mesh/lights.glsl"
#include "mesh/ambient.glsl"
#include "mesh/transmission.glsl"
#include "mesh/shadow_catcher.glsl"
#include "gi/gbuffer.glsl"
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
#ifdef DIELECTRIC
    surface.metallic = 0.0;
#if DIELECTRIC >= 2 // ORR_LAMBERTIAN
    surface.f0 = vec3(surface.f90 = 0.0);
#endif
#if DIELECTRIC == 3 // ORR_BLACK
    surface.color = vec3(0.0);
#endif
#endif
#if defined(MATT) // Much of the lighting then folds away.
    surface.roughness = 1.0;
    surface.normal_variance = 0.0;
#elif defined(HAS_SURFACE)
    filter_normals(surface);
#endif
#ifdef IRIDESCENCE
    add_iridescence(surface);
#endif
#ifdef ALPHA_MASK
    cut_out(color.a);
#endif
#ifdef STROKED
    cut_stroke();
#endif
#ifdef BACK_THEN_FRONT
    if (gl_FrontFacing != (v_shows_front != 0))
        discard;
#endif

#if defined(DEPTH_ONLY)
#ifdef ALPHA_BLEND
    if (color.a < 0.3)
        discard;
#endif
#elif defined(GBUFFER) && defined(UNLIT)
    result = vec4(0.0);
#elif defined(GBUFFER)
#if defined(ALPHA_BLEND) && !defined(SHADOW_CATCHER)
    if (color.a < 0.02)
        discard;
#endif
    result = gbuffer_texel(surface, facing(smooth_normal()));
#elif defined(SHADOW_CATCHER) && !defined(UNLIT)
    finish_unlit(vec4(0.0, 0.0, 0.0, darkness(surface) * color.a));
#elif !defined(UNLIT) && !defined(SOLID_PARTS)
#ifdef CLEARCOAT
    surface.emissive *= 1.0 - coat_fresnel(surface);
#endif
    vec3 light = surface.emissive + direct_light(surface);
    vec4 through = vec4(0.0);
#if defined(TRANSMISSION) && !defined(FARTHER_GLASS)
    through = transmitted_light(surface);
#endif
#if defined(AMBIENT) || defined(ENVIRONMENT)
    surface.occlusion = remaining_occlusion(surface.occlusion);
    light += ambient_light(surface);
#endif
#if defined(FARTHER_GLASS) && defined(RADIANCE)
    finish_farther_glass(light, reflectance_of(surface).transmitted, color.a);
#else
    finish_lit(light + through.rgb, color.a, through.a);
#endif
#else
    finish_unlit(color);
#endif
}
