/* The Light component. */
#include "scene/components/components.h"
#include "scene/components/editor_hints.h"

#include <cglm/cglm.h>
#include <string.h>

static const OrrChoice types[] = {
    [ORR_LIGHT_DIRECTIONAL] = {"directional", "Parallel rays along its -Z, like the sun's."},
    [ORR_LIGHT_POINT] = {"point", "Shines every way from its position."},
    [ORR_LIGHT_SPOT] = {"spot", "Shines in a cone along its -Z."},
};

const OrrEnum orr_light_type_enum = ORR_ENUM("LightType", types, "The shape of a light.");

static const OrrLimits cone = {0, 90};

static const OrrField fields[] = {
    ORR_MEMBER(OrrLight, type, "type", ENUM, "Its shape.", .choices = &orr_light_type_enum),
    ORR_MEMBER(OrrLight, color, "color", COLOR, "Its tint."),
    ORR_MEMBER(
        OrrLight, intensity, "intensity", FLOAT,
        "Lux for a directional light, candela for the others. About 3 lux makes white white.",
        ORR_RANGE(0, 1e9)),
    ORR_MEMBER(
        OrrLight, range, "range", FLOAT,
        "Where it has faded to nothing; 0 is no limit. Many lights are fast if each has one.",
        ORR_RANGE(0, 1e9), .unit = "m"),
    ORR_MEMBER(OrrLight, inner_angle, "innerAngle", FLOAT,
               "How far from its axis a spot starts to fade.", .limits = &cone, .unit = "degrees"),
    ORR_MEMBER(OrrLight, outer_angle, "outerAngle", FLOAT, "How far from its axis a spot ends.",
               .limits = &cone, .unit = "degrees"),
    ORR_MEMBER(OrrLight, shadows, "shadows", BOOL,
               "Whether meshes block it. That draws them again, up to six times."),
    ORR_MEMBER(OrrLight, radius, "radius", FLOAT,
               "Its size, which softens shadows and widens highlights: in metres or, for a "
               "directional light, in degrees. The sun's is 0.27.",
               ORR_RANGE(0, 1e6)),
};

static void draw_wireframe(const void *component, const OrrWireframePen *pen) {
    const OrrLight *light = component;
    if (light->type == ORR_LIGHT_POINT) {
        for (int axis = 0; light->range > 0 && axis < 3; axis++)
            orr_wireframe_circle(pen, axis, light->range, 0);
        return;
    }
    bool is_spot = light->type == ORR_LIGHT_SPOT;
    float length = is_spot && light->range > 0 ? light->range : pen->length;
    float radius = is_spot ? length * sinf(glm_rad(light->outer_angle)) : length / 7;
    float ahead = is_spot ? length * cosf(glm_rad(light->outer_angle)) : length;
    orr_wireframe_circle(pen, 2, radius, is_spot ? ahead : 0);
    for (int i = 0; i < 4; i++) {
        float x = radius * cosf((float)i * GLM_PI_2f), y = radius * sinf((float)i * GLM_PI_2f);
        pen->line(pen, is_spot ? GLM_VEC3_ZERO : (vec3){x, y, 0}, (vec3){x, y, -ahead});
    }
}

static OrrMarkerSymbol symbol(const void *component, float color[3]) {
    const OrrLight *light = component;
    memcpy(color, light->color, sizeof(float[3]));
    return light->type == ORR_LIGHT_POINT  ? ORR_SYMBOL_BULB
           : light->type == ORR_LIGHT_SPOT ? ORR_SYMBOL_SPOT
                                           : ORR_SYMBOL_SUN;
}

const OrrComponentType orr_light_type = {
    .name = "Light",
    .doc = "Lights the scene, in the units of glTF's KHR_lights_punctual.",
    .example = "local lamp = CreateLight(\"point\")\nlamp.Light.color = \"#ffcc88\"\n"
               "lamp.Light.range = 5",
    .see = "CreateLight Environment",
    .size = sizeof(OrrLight),
    .defaults =
        &(const OrrLight){
            .type = ORR_LIGHT_POINT, .color = {1, 1, 1, 1}, .intensity = 3, .outer_angle = 45},
    ORR_FIELDS(fields),
    .editor_hints = &(const OrrEditorHints){"light", &fields[0], .symbol = symbol,
                                            .draw_wireframe = draw_wireframe},
};
