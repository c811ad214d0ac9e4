/* The Environment settings. */
#include "asset/store.h"
#include "scene/components/components.h"

static const OrrLimits brightness = {0, 1e6};

static const OrrField fields[] = {
    {.name = "map",
     .type = ORR_TYPE_ENVIRONMENT,
     .offset = offsetof(OrrEnvironment, map),
     .doc = "The surroundings: the path of a .hdr or .exr panorama, \"default\", \"none\", or "
            "\"sky\" for a clear sky whose sun is the first directional light."},
    {.name = "intensity",
     .type = ORR_TYPE_FLOAT,
     .offset = offsetof(OrrEnvironment, intensity),
     .limits = &brightness,
     .doc = "Multiplies the map."},
    {.name = "rotation",
     .type = ORR_TYPE_FLOAT,
     .offset = offsetof(OrrEnvironment, rotation),
     .unit = "degrees",
     .doc = "Turns the map about +Y."},
    {.name = "ambient",
     .type = ORR_TYPE_FLOAT,
     .offset = offsetof(OrrEnvironment, ambient),
     .limits = &brightness,
     .doc = "Flat light from every direction, as a linear number."},
    {.name = "skybox",
     .type = ORR_TYPE_BOOL,
     .offset = offsetof(OrrEnvironment, skybox),
     .doc = "Shows the map behind the scene."},
    {.name = "background",
     .type = ORR_TYPE_COLOR,
     .offset = offsetof(OrrEnvironment, background),
     .doc = "Shown as given, alpha included, when there is no skybox."},
    {.name = "fogColor",
     .type = ORR_TYPE_COLOR,
     .offset = offsetof(OrrEnvironment, fog_color),
     .doc = "What far meshes fade to. It is shown as given, so it can match `background`."},
    {.name = "fogDensity",
     .type = ORR_TYPE_FLOAT,
     .offset = offsetof(OrrEnvironment, fog_density),
     .limits = &(const OrrLimits){0, 1e6},
     .unit = "1/m",
     .doc = "A mesh d metres away keeps exp(-fogDensity * d) of its colour. 0 is no fog."},
    {.name = "fogHeight",
     .type = ORR_TYPE_FLOAT,
     .offset = offsetof(OrrEnvironment, fog_height),
     .limits = &(const OrrLimits){0, 1e9},
     .unit = "m",
     .doc = "Above 0, fog has its density at y = 0, and thins by a factor of e over this height."},
};

const OrrComponentType orr_environment_type = {
    .name = "Environment",
    .doc = "The light that surrounds the scene, and what is seen behind it.",
    .example =
        "CreateSphere():SetMetallic(1)\nEnvironment.skybox = true\nEnvironment.rotation = 90",
    .see = "Light Render",
    .size = sizeof(OrrEnvironment),
    .defaults = &(const OrrEnvironment){.map = ORR_DEFAULT_ENVIRONMENT,
                                        .intensity = 1,
                                        .background = {0.11F, 0.12F, 0.15F, 1},
                                        .fog_color = {0.11F, 0.12F, 0.15F, 1}},
    .fields = fields,
    .field_count = ORR_COUNT(fields),
    .is_settings = true,
};
