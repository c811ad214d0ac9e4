/* The Environment settings. */
#include "asset/store.h"
#include "scene/components/components.h"

static const OrrLimits brightness = {0, 1e6};

static const OrrField fields[] = {
    ORR_MEMBER(OrrEnvironment, map, "map", ENVIRONMENT,
               "The surroundings: the path of a .hdr or .exr panorama, \"default\", \"none\", or "
               "\"sky\" for a clear sky whose sun is the first directional light."),
    ORR_MEMBER(OrrEnvironment, intensity, "intensity", FLOAT, "Multiplies the map.",
               .limits = &brightness),
    ORR_MEMBER(OrrEnvironment, rotation, "rotation", FLOAT, "Turns the map about +Y.",
               .unit = "degrees"),
    ORR_MEMBER(OrrEnvironment, ambient, "ambient", FLOAT,
               "Flat light from every direction, as a linear number.", .limits = &brightness),
    ORR_MEMBER(OrrEnvironment, skybox, "skybox", BOOL, "Shows the map behind the scene."),
    ORR_MEMBER(OrrEnvironment, background, "background", COLOR,
               "Shown as given, alpha included, when there is no skybox."),
    ORR_MEMBER(OrrEnvironment, fog_color, "fogColor", COLOR,
               "What far meshes fade to. It is shown as given, so it can match `background`."),
    ORR_MEMBER(OrrEnvironment, fog_density, "fogDensity", FLOAT,
               "A mesh d metres away keeps exp(-fogDensity * d) of its colour. 0 is no fog.",
               ORR_RANGE(0, 1e6), .unit = "1/m"),
    ORR_MEMBER(
        OrrEnvironment, fog_height, "fogHeight", FLOAT,
        "Above 0, fog has its density at y = 0, and thins by a factor of e over this height.",
        ORR_RANGE(0, 1e9), .unit = "m"),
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
    ORR_FIELDS(fields),
    .is_settings = true,
};
