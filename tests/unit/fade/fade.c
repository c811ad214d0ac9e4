/* Fades: lights that dim by themselves. */
#include "api/feature.h"
#include "scene/components/components.h"

typedef struct Fade {
    float speed;
} Fade;

static const OrrField fields[] = {
    ORR_MEMBER(Fade, speed, "speed", FLOAT, "The intensity that is lost in a second.",
               ORR_RANGE(0, 1000)),
};

static const OrrComponentType fade_type = {
    .name = "Fade",
    .doc = "Dims an entity's light.",
    .example = "AddComponent(CreateLight(\"point\"), \"Fade\").speed = 2",
    .size = sizeof(Fade),
    .defaults = &(const Fade){.speed = 1},
    ORR_FIELDS(fields),
};

static void step(OrrSystemContext *context, double dt) {
    for (OrrSystemCursor at = {0}; orr_system_next(context, &at);) {
        const Fade *fade = at.component;
        OrrLight *light = orr_component_edit(context->world, at.entity, ORR_COMPONENT_LIGHT);
        if (light)
            light->intensity = ORR_MAX(light->intensity - fade->speed * (float)dt, 0);
    }
}

ORR_BINDING(fade_out) {
    Fade *fade = orr_component_add(call->world, args[0].entity, orr_call_component_id(call), err);
    if (fade)
        fade->speed = args[1].f32;
    return fade;
}

static const OrrFunction fade_out_function = {
    .name = "FadeOut",
    .call = fade_out,
    .doc = "Dims a light until it is dark.",
    .example = "CreateLight(\"point\"):FadeOut(2)",
    .params = {ORR_ENTITY_PARAM("The light."),
               ORR_FIELD("speed", FLOAT, "The intensity that is lost in a second.",
                         ORR_RANGE(0, 1000))},
};

const OrrFeature orr_fade_feature = {
    .module = &(const OrrModule){.group = "Fades",
                                 .doc = "Lights that dim by themselves.",
                                 .functions = ORR_LIST_OF(OrrFunction, &fade_out_function),
                                 .components = ORR_LIST_OF(OrrComponentType, &fade_type)},
    .system = &(const OrrSystem){.step = step, .component = &fade_type},
};
