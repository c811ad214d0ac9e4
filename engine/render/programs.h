/* Shader programs, each compiled when it is first used. A program is made from its key and the
 * files alone, and nobody else keeps its name or sets its uniforms, so any can be replaced between
 * two pictures. */
#pragma once
#include "asset/glsl.h"
#include "core/map.h"
#include "render/device.h"
#include "render/shader_files.h"

/* Each has a .vert and a .frag of its name in shaders/. */
typedef enum OrrShader {
    ORR_SHADER_MESH,
    ORR_SHADER_SILHOUETTE,
    ORR_SHADER_SKY,
    ORR_SHADER_LINE,
    ORR_SHADER_QUAD,
    ORR_SHADER_BLOOM,
    ORR_SHADER_TRACE,
    ORR_SHADER_SMOOTH,
    ORR_SHADER_SOFTEN,
    ORR_SHADER_LAMPS,
    ORR_SHADER_SCREEN,
} OrrShader;

/* A variant is a set of features, which its shaders see as macros of these names. The maps come
 * first, by OrrTextureSlot. */
#define ORR_FEATURES(X)                                                                            \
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
    X(TEXTURED)                                                                                    \
    X(OWN_ANISOTROPY)                                                                              \
    X(MAPPED)                                                                                      \
    X(SECOND_UVS)                                                                                  \
    X(LAYERS)                                                                                      \
    X(CLEARCOAT)                                                                                   \
    X(SHEEN)                                                                                       \
    X(TRANSMISSION)                                                                                \
    X(OWN_SURFACE)                                                                                 \
    X(SKINNED)                                                                                     \
    X(MORPHED)                                                                                     \
    X(EMISSIVE)                                                                                    \
    X(UNLIT)                                                                                       \
    X(VERTEX_COLORS)                                                                               \
    X(ALPHA_MASK)                                                                                  \
    X(ALPHA_BLEND)                                                                                 \
    X(DOUBLE_SIDED)                                                                                \
    X(BACK_THEN_FRONT)                                                                             \
    X(SUN)                                                                                         \
    X(UNBOUNDED_LIGHTS)                                                                            \
    X(CLUSTERED_LIGHTS)                                                                            \
    X(SPOT_LIGHTS)                                                                                 \
    X(SHADOWS)                                                                                     \
    X(CASCADES)                                                                                    \
    X(LOCAL_SHADOWS)                                                                               \
    X(LAST_STEP)                                                                                   \
    X(UNSHADOWED)                                                                                  \
    X(OCCLUSION)                                                                                   \
    X(SURVEY)                                                                                      \
    X(FOG)                                                                                         \
    X(BLOOM)                                                                                       \
    X(AMBIENT)                                                                                     \
    X(ENVIRONMENT)                                                                                 \
    X(TONE_NEUTRAL)                                                                                \
    X(TONE_ACES)                                                                                   \
    X(RADIANCE)                                                                                    \
    X(GAMMA22)                                                                                     \
    X(LINEAR_BLEND)

#define ORR_FEATURE_BIT(NAME) ORR_FEATURE_BIT_##NAME,
enum { ORR_FEATURES(ORR_FEATURE_BIT) ORR_FEATURE_COUNT };
#undef ORR_FEATURE_BIT

typedef uint64_t OrrFeatures;
#define ORR_FEATURE(NAME) ((OrrFeatures)1 << ORR_FEATURE_BIT_##NAME)

typedef struct OrrPrograms {
    OrrShaderFiles files;
    OrrShaderFiles first_files; /* Those of the start, once others have been taken. */
    OrrMap by_key;
    GLuint in_use; /* Zero it when other code may have used the context. */
} OrrPrograms;

/* Takes the shaders that are on disk now, if they differ, and builds every program again. If any
 * fails, all stay as they were. */
bool orr_programs_reload(OrrDevice *device, OrrPrograms *programs, bool *has_changed,
                         OrrError *err);

/* Makes the variant current. An error in a shader names its file and line. */
bool orr_programs_use(OrrDevice *device, OrrPrograms *programs, OrrShader shader,
                      OrrFeatures features, OrrError *err);
/* A mesh program with a scene's own surface, which the caller owns, or 0. `locations` gets the
 * location of each of its uniforms. */
GLuint orr_programs_build_own(OrrDevice *device, const OrrPrograms *programs, OrrFeatures features,
                              const OrrGlsl *glsl, GLint locations[ORR_MAX_UNIFORMS],
                              OrrError *err);
void orr_programs_free(OrrDevice *device, OrrPrograms *programs);
