/* The macros that choose a variant of a shader. There may be any number. */
#pragma once
#include "core/base.h"

/* The maps come first, by OrrTextureSlot, and all up to SKINNED are of a material's detail. */
/* clang-format off */
#define ORR_DEFINES(X)                                                                             \
    X(COLOR_MAP)                                                                                   \
    X(NORMAL_MAP)                                                                                  \
    X(METALLIC_ROUGHNESS_MAP)                                                                      \
    X(ROUGHNESS_MAP)                                                                               \
    X(METALLIC_MAP)                                                                                \
    X(OCCLUSION_MAP)                                                                               \
    X(EMISSIVE_MAP)                                                                                \
    X(SPECULAR_MAP)                                                                                \
    X(SPECULAR_COLOR_MAP)                                                                          \
    X(CLEARCOAT_MAP)                                                                               \
    X(CLEARCOAT_ROUGHNESS_MAP)                                                                     \
    X(CLEARCOAT_NORMAL_MAP)                                                                        \
    X(SHEEN_COLOR_MAP)                                                                             \
    X(SHEEN_ROUGHNESS_MAP)                                                                         \
    X(TRANSMISSION_MAP)                                                                            \
    X(THICKNESS_MAP)                                                                               \
    X(ANISOTROPY_MAP)                                                                              \
    X(IRIDESCENCE_MAP)                                                                             \
    X(IRIDESCENCE_THICKNESS_MAP)                                                                   \
    X(TEXTURED)                                                                                    \
    X(MANUAL_ANISOTROPY)                                                                           \
    X(MAPPED)                                                                                      \
    X(SECOND_UVS)                                                                                  \
    X(LAYERS)                                                                                      \
    X(CLEARCOAT)                                                                                   \
    X(SHEEN)                                                                                       \
    X(TRANSMISSION)                                                                                \
    X(DISPERSION)                                                                                  \
    X(ANISOTROPY)                                                                                  \
    X(IRIDESCENCE)                                                                                 \
    X(PREMULTIPLIED)                                                                               \
    X(MATT)                                                                                        \
    X(DIELECTRIC)                                                                                  \
    X(USER_SURFACE)                                                                                \
    X(USER_VERTEX)                                                                                 \
    X(SKINNED)                                                                                     \
    X(MORPHED)                                                                                     \
    X(EMISSIVE)                                                                                    \
    X(UNLIT)                                                                                       \
    X(VERTEX_COLORS)                                                                               \
    X(ALPHA_MASK)                                                                                  \
    X(ADDITIVE)                                                                                    \
    X(POINTS)                                                                                      \
    X(STROKED)                                                                                     \
    X(ALPHA_BLEND)                                                                                 \
    X(DOUBLE_SIDED)                                                                                \
    X(BACK_THEN_FRONT)                                                                             \
    X(LIGHT0)                                                                                      \
    X(LIGHT1)                                                                                      \
    X(LIGHT2)                                                                                      \
    X(LIGHT3)                                                                                      \
    X(LATE_DEPTH)                                                                                  \
    X(MSAA)                                                                                        \
    X(TILED)                                                                                       \
    X(UPSCALED)                                                                                    \
    X(FXAA)                                                                                        \
    X(RELAY)                                                                                       \
    X(ENCODED)                                                                                     \
    X(DEPTH_ONLY)                                                                                  \
    X(UNBOUNDED_LIGHTS)                                                                            \
    X(CLUSTERED_LIGHTS)                                                                            \
    X(DENSE_LIGHTS)                                                                                \
    X(SPOT_LIGHTS)                                                                                 \
    X(SHADOWS)                                                                                     \
    X(CASCADES)                                                                                    \
    X(LOCAL_SHADOWS)                                                                               \
    X(UNSHADOWED)                                                                                  \
    X(SHADOW_CATCHER)                                                                              \
    X(BEHIND_GLASS)                                                                                \
    X(FARTHER_GLASS)                                                                               \
    X(SOLID_PARTS)                                                                                 \
    X(SIZED_LIGHTS)                                                                                \
    X(ORTHOGRAPHIC)                                                                                \
    X(MIRRORS)                                                                                     \
    X(SUN)                                                                                         \
    X(LINEAR_LIGHT)                                                                                \
    X(USER_EFFECT)                                                                                 \
    X(RESIDUAL)                                                                                    \
    X(DEFOCUS)                                                                                     \
    X(SECOND_DEPTH)                                                                                \
    X(TONE_AGX)                                                                                    \
    X(OCCLUSION)                                                                                   \
    X(GBUFFER)                                                                                     \
    X(FOG)                                                                                         \
    X(BLOOM)                                                                                       \
    X(AMBIENT)                                                                                     \
    X(ENVIRONMENT)                                                                                 \
    X(FOOTPRINTS)                                                                                  \
    X(TONE_NEUTRAL)                                                                                \
    X(TONE_ACES)                                                                                   \
    X(RADIANCE)                                                                                    \
    X(GAMMA22)                                                                                     \
    X(LINEAR_BLEND)
/* clang-format on */

/* The values of DIELECTRIC. The second has no gloss, and the last no colour either. */
enum { ORR_GLOSSY = 1, ORR_LAMBERTIAN, ORR_BLACK };

#define ORR_DEFINE_MEMBER(NAME) uint8_t NAME;
enum { ORR_DEFINE_COUNT = sizeof(struct {ORR_DEFINES(ORR_DEFINE_MEMBER)}) };

/* Each that is not 0 is defined as its value. */
typedef union OrrDefines {
    struct {
        ORR_DEFINES(ORR_DEFINE_MEMBER)
    };
    uint8_t values[ORR_DEFINE_COUNT];
} OrrDefines;

static inline void orr_defines_add(OrrDefines *to, const OrrDefines *more) {
    for (size_t i = 0; i < ORR_DEFINE_COUNT; i++)
        to->values[i] |= more->values[i];
}

enum { ORR_TWIN_COUNT = 2 * (ORR_BLACK + 1) };

/* What a mesh had before its finish or colour reached an end of its range, or left it.
 * One of those stands in while its new variant is compiled. */
static inline OrrDefines orr_defines_twin(OrrDefines defines, int number) {
    defines.MATT ^= (uint8_t)(number % 2);
    defines.DIELECTRIC = (uint8_t)(number / 2);
    return defines;
}
