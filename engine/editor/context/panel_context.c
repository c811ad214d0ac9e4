#include "editor/context/panel_context.h"
#include "scene/components/components.h"

void orr_desk_select(OrrDesk *desk, OrrSubject subject) {
    if (!orr_subject_equal(subject, desk->subject))
        desk->marked_field = 0;
    desk->subject = subject;
    desk->editor->selected = subject.template ? ORR_ROOT : subject.entity;
}

void orr_desk_ask(OrrDesk *desk, OrrVerb verb, const char *text) {
    orr_action_ask(&desk->pending, (OrrAction){verb, desk->subject, .text = text});
}

OrrIcon orr_entity_icon(const OrrWorld *world, OrrEntity entity) {
    if (orr_entity_is_none(entity))
        return ORR_ICON_SCENE;
    if (orr_component_has(world, entity, ORR_COMPONENT_CAMERA))
        return ORR_ICON_CAMERA;
    if (orr_component_has(world, entity, ORR_COMPONENT_LIGHT))
        return ORR_ICON_LIGHT;
    return orr_component_has(world, entity, ORR_COMPONENT_MESH) ? ORR_ICON_MESH : ORR_ICON_ENTITY;
}

static void offer_creations(OrrPicker *picker, const void *user) {
    const OrrDesk *desk = user;
    orr_picker_offer(picker, "entity",
                     (OrrPick){.icon = ORR_ICON_ENTITY, .doc = "A bare place, to group others."});
    for (OrrAssetId shape = 0; shape < ORR_PRIMITIVE_COUNT; shape++)
        orr_picker_offer(picker, orr_builtin_asset_name(ORR_PRIMITIVE_ASSET(shape)),
                         (OrrPick){.icon = ORR_ICON_MESH});
    orr_picker_offer(picker, "camera", (OrrPick){.icon = ORR_ICON_CAMERA});
    for (size_t i = 0; i < orr_light_type_enum.value_count; i++) {
        const OrrChoice *type = &orr_light_type_enum.values[i];
        orr_picker_offer(picker, type->name, (OrrPick){.icon = ORR_ICON_LIGHT, .doc = type->doc});
    }
    orr_picker_offer_shelf(picker, desk->editor->thumbnails, ORR_SHELF_TEMPLATES);
    orr_picker_offer_shelf(picker, desk->editor->thumbnails, ORR_SHELF_MODELS);
}

void orr_desk_run_create(OrrDesk *desk, OrrUiId id, OrrSubject parent) {
    OrrPickerDesc desc = {id,   desk->editor->thumbnails, offer_creations,
                          desk, .takes_any_name = true,   .is_compact = true};
    const OrrPick *pick = orr_picker_run(&desk->picker, &desk->kit, &desc);
    if (pick)
        orr_action_ask(&desk->pending, (OrrAction){ORR_DO_CREATE, parent, .text = pick->name});
}
