/* Templates apart from any instance: finding them, and reading them on the scratch simulation. */
#include "core/text.h"
#include "edit/state.h"

#include <stdlib.h>
#include <string.h>

OrrSimulation *orr_edits_scratch(OrrEngine *engine, OrrError *err) {
    OrrEdits *edits = orr_edits_of(engine);
    if (!edits->scratch)
        edits->scratch = orr_simulation_create_scratch(engine->simulation, err);
    return edits->scratch;
}

void orr_edits_clear_scratch(OrrEdits *edits) {
    orr_simulation_destroy(edits->scratch);
    edits->scratch = NULL;
    edits->are_outlines_current = false;
}

bool orr_edits_plan(OrrEngine *engine, const char *path, OrrPlan *out, OrrError *err) {
    OrrSimulation *scratch = orr_edits_scratch(engine, err);
    OrrAssetId file;
    return scratch && orr_assets_load(scratch->assets, ORR_ASSET_TEXT, NULL, path, &file, err) &&
           orr_plan_make(&(OrrDocumentContext){.assets = scratch->assets, .world = scratch->world},
                         file, out, err);
}

uint32_t orr_edits_add_template(OrrEdits *edits, const char *path) {
    for (uint32_t i = 0; i < edits->template_paths.count; i++)
        if (strcmp(edits->template_paths.items[i], path) == 0)
            return i + 1;
    ORR_PUSH(edits->template_paths, orr_strdup(path));
    edits->are_outlines_current = false;
    return (uint32_t)edits->template_paths.count;
}

static void add_found(void *edits, const char *path) {
    orr_edits_add_template(edits, path);
}

static void free_outlines(OrrEdits *edits) {
    while (edits->outlines.count) {
        OrrTemplateOutline *outline = &edits->outlines.items[--edits->outlines.count];
        for (size_t i = 0; i < outline->part_count; i++)
            free((void *)outline->parts[i].name);
        free((void *)outline->parts);
        free((void *)outline->fault);
    }
}

static OrrTemplateOutline outline_of(OrrEngine *engine, const char *path) {
    OrrTemplateOutline outline = {.name = orr_roots_short_name(&engine->simulation->roots, path)};
    OrrPlan plan = {0};
    OrrError err;
    if (orr_edits_plan(engine, path, &plan, &err)) {
        OrrTemplatePart *parts = orr_alloc(plan.parts.count, sizeof *parts);
        for (size_t i = 0; i < plan.parts.count; i++)
            parts[i] = (OrrTemplatePart){orr_strdup(plan.parts.items[i].name),
                                         i ? plan.parts.items[i].parent : 0};
        outline.parts = parts;
        outline.part_count = plan.parts.count;
    } else {
        outline.fault = orr_strdup(err.message);
    }
    orr_plan_free(&plan);
    return outline;
}

const OrrTemplateOutline *orr_edits_templates(OrrEngine *engine, size_t *count) {
    OrrEdits *edits = orr_edits_of(engine);
    OrrSimulation *simulation = engine->simulation;
    if (!edits->are_outlines_current) {
        orr_folder_search(simulation->roots.scene.text, ORR_TEMPLATE_SUFFIX, add_found, edits);
        for (OrrAssetCursor at = {0}; orr_assets_next(simulation->assets, &at);)
            if (at.asset->document && !at.asset->document->is_scene)
                orr_edits_add_template(edits, at.asset->path);
        free_outlines(edits);
        for (size_t i = 0; i < edits->template_paths.count; i++)
            ORR_PUSH(edits->outlines, outline_of(engine, edits->template_paths.items[i]));
        edits->are_outlines_current = true;
    }
    *count = edits->outlines.count;
    return edits->outlines.items;
}

void orr_edits_free_templates(OrrEdits *edits) {
    orr_edits_clear_scratch(edits);
    free_outlines(edits);
    free(edits->outlines.items);
    orr_strings_free(&edits->template_paths);
}

/* It cuts `steps` apart. */
static bool find_part(OrrEngine *engine, const char *name, char *steps, OrrSubject *out,
                      OrrError *err) {
    OrrPath path;
    OrrPlan plan = {0};
    if (!orr_roots_find(&engine->simulation->roots, NULL, name, &path, err))
        return ORR_FAIL_IN(err, "template '%s'", name);
    bool ok = orr_edits_plan(engine, path.text, &plan, err);
    *out = (OrrSubject){.template = orr_edits_add_template(engine->edits, path.text)};
    for (const char *step; ok && (step = orr_split(&steps, "/"));)
        ok = (out->part = orr_plan_find_child(&plan, out->part, step)) ||
             ORR_FAIL(err, ORR_ERROR_NOT_FOUND, "%s has no part '%.80s' there", name, step);
    orr_plan_free(&plan);
    return ok;
}

bool orr_edits_find_subject(OrrEngine *engine, const char *path, OrrSubject *out, OrrError *err) {
    const char *suffix = strstr(path, ORR_TEMPLATE_SUFFIX);
    *out = (OrrSubject){0};
    if (strcmp(path, ORR_SETTINGS_PATH) == 0)
        return true;
    if (orr_edits_find(engine, path, &out->entity, err)) {
        *out = orr_edits_viewed_part(engine, *out);
        return true;
    }
    if (!suffix)
        return false;
    char *name = orr_strdup(path), *end = name + (suffix - path) + strlen(ORR_TEMPLATE_SUFFIX);
    char *steps = *end ? end + 1 : NULL;
    *end = '\0';
    bool ok = find_part(engine, name, steps, out, err);
    free(name);
    return ok;
}
