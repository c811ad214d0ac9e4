#include "editor/context/panel_context.h"
#include "scene/components/editor_hints.h"

void orr_panel_select_first(OrrPanelContext *context, OrrSubject subject) {
    OrrEditor *editor = context->editor;
    if (subject.entity.index)
        subject = orr_edits_viewed_part(context->engine, subject);
    if (!orr_subject_equal(subject, context->subject))
        context->marked_field = 0;
    context->subject = subject;
    context->shown = editor->selected =
        subject.template ? orr_edits_instance_of(context->engine, subject) : subject.entity;
    editor->part = subject.template ? subject : (OrrSubject){0};
    editor->others.count = subject.entity.index ? editor->others.count : 0;
}

void orr_panel_select(OrrPanelContext *context, OrrSubject subject) {
    context->editor->others.count = 0;
    orr_panel_select_first(context, subject);
}

void orr_panel_ask(OrrPanelContext *context, OrrActionKind verb, const char *text) {
    orr_action_ask(&context->pending, (OrrAction){verb, context->subject, .text = text});
}

static OrrIcon icon_of(const OrrEditorHints *hints, const void *component) {
    OrrMarkerSymbol symbol =
        hints->symbol ? hints->symbol(component, (float[3]){0}) : ORR_SYMBOL_DOT;
    return symbol == ORR_SYMBOL_DOT      ? ORR_ICON_COMPONENT
           : symbol == ORR_SYMBOL_CAMERA ? ORR_ICON_CAMERA
                                         : ORR_ICON_LIGHT;
}

OrrIcon orr_entity_icon(const OrrWorld *world, OrrEntity entity) {
    if (orr_entity_is_none(entity))
        return ORR_ICON_SCENE;
    const void *component = NULL;
    const OrrEditorHints *hints = orr_editor_hints_of(world, entity, &component);
    if (hints)
        return icon_of(hints, component);
    return orr_component_has(world, entity, ORR_COMPONENT_MESH) ? ORR_ICON_MESH : ORR_ICON_ENTITY;
}

static void offer_component(OrrPicker *picker, const OrrComponentType *type) {
    const OrrEditorHints *hints = type->editor_hints;
    OrrPick pick = {.icon = icon_of(hints, type->defaults)};
    if (!hints->variants)
        orr_picker_offer(picker, hints->label, pick);
    for (size_t i = 0; hints->variants && i < hints->variants->choices->value_count; i++) {
        pick.doc = hints->variants->choices->values[i].doc;
        orr_picker_offer(picker, hints->variants->choices->values[i].name, pick);
    }
}

static void offer_creations(OrrPicker *picker, const void *user) {
    const OrrPanelContext *context = user;
    orr_picker_offer(picker, "entity",
                     (OrrPick){.icon = ORR_ICON_ENTITY, .doc = "A bare place, to group others."});
    for (OrrAssetId shape = 0; shape < ORR_PRIMITIVE_COUNT; shape++)
        orr_picker_offer(picker, orr_builtin_asset_name(ORR_PRIMITIVE_ASSET(shape)),
                         (OrrPick){.icon = ORR_ICON_MESH});
    const OrrWorld *world = context->engine->simulation->world;
    for (OrrComponentId id = world->pool_count; id-- > 0;)
        if (world->pools[id].type->editor_hints &&
            !world->pools[id].type->editor_hints->yields_to_mesh)
            offer_component(picker, world->pools[id].type);
    orr_picker_offer_category(picker, ORR_CATEGORY_TEMPLATES);
    orr_picker_offer_category(picker, ORR_CATEGORY_MODELS);
}

void orr_panel_run_create(OrrPanelContext *context, OrrUiId id, OrrActionKind verb) {
    OrrPickerDesc desc = {id, offer_creations, context, .is_compact = true};
    const OrrPick *pick = orr_picker_run(&context->picker, &context->widgets, &desc);
    if (pick)
        orr_panel_ask(context, verb, pick->name);
}
