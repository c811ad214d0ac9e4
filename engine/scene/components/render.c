/* The Render settings. */
#include "scene/components/components.h"

static const OrrChoice tone_maps[] = {
    [ORR_TONE_NEUTRAL] = {"neutral",
                          "Khronos PBR Neutral: colours stay true until they are bright."},
    [ORR_TONE_ACES] = {"aces", "A filmic look, with more contrast (Stephen Hill's fit of ACES)."},
    [ORR_TONE_NONE] = {"none", "Light above 1 is clipped."},
    [ORR_TONE_AGX] = {"agx", "A soft, photographic look, in which bright colours pale to white."},
};

static const OrrEnum tone_map_enum =
    ORR_ENUM("ToneMap", tone_maps, "How unbounded light is fitted to a screen.");

static const OrrChoice encodings[] = {
    [ORR_ENCODING_SRGB] = {"srgb", "The sRGB curve."},
    [ORR_ENCODING_GAMMA22] = {"gamma22", "A plain power of 1/2.2."},
};

static const OrrEnum encoding_enum =
    ORR_ENUM("Encoding", encodings, "How linear light becomes pixel values.");

static const OrrField fields[] = {
    ORR_MEMBER(OrrRenderSettings, tone_map, "toneMap", ENUM,
               "How bright light is fitted to the screen.", .choices = &tone_map_enum),
    ORR_MEMBER(OrrRenderSettings, exposure, "exposure", FLOAT,
               "Multiplies all light before tone mapping.", ORR_RANGE(0, 1e6)),
    ORR_MEMBER(OrrRenderSettings, encoding, "encoding", ENUM,
               "How the result becomes pixel values.", .choices = &encoding_enum),
    ORR_MEMBER(OrrRenderSettings, bloom, "bloom", FLOAT,
               "Multiplies the light above white, and adds it as a glow. 0 is off, and above 1 "
               "exaggerates; try 0.3.",
               ORR_RANGE(0, 100)),
    ORR_MEMBER(
        OrrRenderSettings, occlusion, "occlusion", BOOL,
        "Whether meshes block the environment's light, light each other, and show in each other."),
    ORR_MEMBER(OrrRenderSettings, camera, "camera", ENTITY,
               "The active camera. With none, the view frames the scene and orbits with the mouse.",
               .flags = ORR_FIELD_NULLABLE),
    ORR_MEMBER(OrrRenderSettings, focus, "focus", VEC3,
               "With no camera, the point that the view orbits, if `focusRadius` is set.",
               .unit = "m"),
    ORR_MEMBER(
        OrrRenderSettings, focus_radius, "focusRadius", FLOAT,
        "With no camera, how much around `focus` the view shows at first. 0: the whole scene.",
        ORR_RANGE(0, 1e12), .unit = "m"),
    ORR_MEMBER(
        OrrMaterialShader, file, "effect", SHADER,
        "Post-processing: a GLSL file whose `void effect(inout Pixel p)` changes each pixel's "
        "light, before tone mapping.",
        .flags = ORR_FIELD_NULLABLE, .auxiliary = &orr_render_effect_type),
};

const OrrComponentType orr_render_type = {
    .name = "Render",
    .doc = "How the scene's light becomes a picture.",
    .example = "CreateMonkey()\nRender.toneMap = \"aces\"\nRender.exposure = 1.5",
    .see = "Environment Camera",
    .size = sizeof(OrrRenderSettings),
    .defaults = &(const OrrRenderSettings){.exposure = 1},
    ORR_FIELDS(fields),
    .is_settings = true,
    .auxiliary_field_count = 1,
};
