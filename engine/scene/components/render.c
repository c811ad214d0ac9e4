/* The Render settings. */
#include "scene/components/components.h"

static const OrrChoice tone_maps[] = {
    [ORR_TONE_NEUTRAL] = {"neutral",
                          "Khronos PBR Neutral: colours stay true until they are bright."},
    [ORR_TONE_ACES] = {"aces", "A filmic look, with more contrast (Stephen Hill's fit of ACES)."},
    [ORR_TONE_NONE] = {"none", "Light above 1 is clipped."},
    [ORR_TONE_AGX] = {"agx", "A soft, photographic look, in which bright colours pale to white."},
};

static const OrrEnum tone_map_enum = {.name = "ToneMap",
                                      .doc = "How unbounded light is fitted to a screen.",
                                      .values = tone_maps,
                                      .value_count = ORR_COUNT(tone_maps)};

static const OrrChoice encodings[] = {
    [ORR_ENCODING_SRGB] = {"srgb", "The sRGB curve."},
    [ORR_ENCODING_GAMMA22] = {"gamma22", "A plain power of 1/2.2."},
};

static const OrrEnum encoding_enum = {.name = "Encoding",
                                      .doc = "How linear light becomes pixel values.",
                                      .values = encodings,
                                      .value_count = ORR_COUNT(encodings)};

static const OrrField fields[] = {
    {.name = "toneMap",
     .type = ORR_TYPE_ENUM,
     .offset = offsetof(OrrRenderSettings, tone_map),
     .choices = &tone_map_enum,
     .doc = "How bright light is fitted to the screen."},
    {.name = "exposure",
     .type = ORR_TYPE_FLOAT,
     .offset = offsetof(OrrRenderSettings, exposure),
     .limits = &(const OrrLimits){0, 1e6},
     .doc = "Multiplies all light before tone mapping."},
    {.name = "encoding",
     .type = ORR_TYPE_ENUM,
     .offset = offsetof(OrrRenderSettings, encoding),
     .choices = &encoding_enum,
     .doc = "How the result becomes pixel values."},
    {.name = "bloom",
     .type = ORR_TYPE_FLOAT,
     .offset = offsetof(OrrRenderSettings, bloom),
     .limits = &(const OrrLimits){0, 100},
     .doc = "Multiplies the light above white, and adds it as a glow. 0 is off, and above 1 "
            "exaggerates; try 0.3."},
    {.name = "occlusion",
     .type = ORR_TYPE_BOOL,
     .offset = offsetof(OrrRenderSettings, occlusion),
     .doc =
         "Whether meshes block the environment's light, light each other, and show in each other."},
    {.name = "camera",
     .type = ORR_TYPE_ENTITY,
     .offset = offsetof(OrrRenderSettings, camera),
     .flags = ORR_FIELD_NULLABLE,
     .doc = "The active camera. With none, the view frames the scene and orbits with the mouse."},
    {.name = "focus",
     .type = ORR_TYPE_VEC3,
     .offset = offsetof(OrrRenderSettings, focus),
     .unit = "m",
     .doc = "With no camera, the point that the view orbits, if `focusRadius` is set."},
    {.name = "focusRadius",
     .type = ORR_TYPE_FLOAT,
     .offset = offsetof(OrrRenderSettings, focus_radius),
     .limits = &(const OrrLimits){0, 1e12},
     .unit = "m",
     .doc = "With no camera, how much around `focus` the view shows at first. 0: the whole scene."},
    {.name = "effect",
     .type = ORR_TYPE_SHADER,
     .flags = ORR_FIELD_NULLABLE,
     .auxiliary = &orr_render_effect_type,
     .offset = offsetof(OrrMaterialShader, file),
     .doc = "Post-processing: a GLSL file whose `void effect(inout Pixel p)` changes each pixel's "
            "light, before tone mapping."},
};

const OrrComponentType orr_render_type = {
    .name = "Render",
    .doc = "How the scene's light becomes a picture.",
    .example = "CreateMonkey()\nRender.toneMap = \"aces\"\nRender.exposure = 1.5",
    .see = "Environment Camera",
    .size = sizeof(OrrRenderSettings),
    .defaults = &(const OrrRenderSettings){.exposure = 1},
    .fields = fields,
    .field_count = ORR_COUNT(fields),
    .is_settings = true,
    .auxiliary_field_count = 1,
};
