#include "script/origins.h"
#include "script/stage/levels.h"
#include "script/trace/birthplaces.h"
#include "script/trace/trace.h"
#include "world/merge.h"

#include <string.h>

static const OrrJournalEntry *entry_of(OrrJournal journal, OrrEntity entity) {
    for (size_t i = journal.count; i-- > 0;)
        if (journal.entries[i].kind == ORR_MADE_ENTITY &&
            orr_entity_equal(journal.entries[i].entity, entity))
            return &journal.entries[i];
    return NULL;
}

static void add_call(const OrrScripts *scripts, OrrAssetId file, uint32_t line,
                     OrrProvenance *out) {
    size_t count = 0;
    while (count < ORR_KEPT_CALLS && out->calls[count].file)
        count++;
    if (!file || count == ORR_KEPT_CALLS)
        return;
    out->calls[count].file = file;
    out->calls[count].line = line;
    out->file = orr_assets_name(scripts->desc.assets, out->calls[0].file);
    out->line = out->calls[0].line;
}

static void read_entry(OrrScripts *scripts, const OrrJournalEntry *made, const OrrCallSite *sites,
                       OrrProvenance *out) {
    for (size_t i = 0; i < made->site_count; i++)
        add_call(scripts, sites[i].file, sites[i].line, out);
    bool is_scenes_own =
        !made->maker.entity.index || orr_entity_equal(made->maker.entity, out->scene);
    out->is_self_made = !is_scenes_own && (out->file || !made->layer_count);
    for (; out->layer_count < made->layer_count; out->layer_count++) {
        OrrCallSite site = sites[made->site_count + out->layer_count];
        OrrDocument *document = orr_assets_get(scripts->desc.assets, site.file)->document;
        if (!document || site.line >= document->nodes.count)
            break; /* A level that can no longer be run keeps its old entries. */
        out->layers[out->layer_count] =
            (OrrLayer){document, document->nodes.items[site.line], site.file, ORR_NO_PART};
    }
}

/* An inner level was loaded after the one that it is in. */
void orr_scripts_provenance(OrrScripts *scripts, OrrEntity entity, OrrProvenance *out) {
    const OrrStage *stage = orr_stage(scripts);
    memset(out, 0, offsetof(OrrProvenance, layers));
    for (size_t number = stage->levels.count + 1; stage->has_definition && number-- > 0;) {
        OrrJournal journal = orr_stage_journal(stage, number);
        const OrrJournalEntry *made = entry_of(journal, entity);
        if (!made || made->is_of_file)
            continue;
        out->is_defined = made->is_kept;
        out->scene = number ? stage->levels.items[number - 1]->root : ORR_ROOT;
        read_entry(scripts, made,
                   made->site_count || made->layer_count ? &journal.sites[made->first_site] : NULL,
                   out);
        return;
    }
    uint32_t number = orr_birthplace_number(scripts, entity);
    const OrrBirthplace *place =
        number ? &scripts->state->birthplaces.list.items[number - 1] : NULL;
    for (size_t i = 0; place && i < ORR_BIRTHPLACE_CALLS && place->calls[i].line; i++)
        add_call(scripts, place->calls[i].file, place->calls[i].line, out);
}

OrrEntity orr_scripts_find_instance(OrrScripts *scripts, OrrAssetId template) {
    const OrrStage *stage = orr_stage(scripts);
    for (size_t number = 0; stage->has_definition && number <= stage->levels.count; number++) {
        OrrJournal journal = orr_stage_journal(stage, number);
        for (const OrrJournalEntry *made = journal.entries;
             made && made < journal.entries + journal.count; made++) {
            for (size_t i = 0; made->kind == ORR_MADE_ENTITY && i < made->layer_count; i++) {
                OrrCallSite layer = journal.sites[made->first_site + made->site_count + i];
                if (layer.file == template && !layer.line &&
                    orr_entity_is_alive(scripts->world, made->entity))
                    return made->entity;
            }
        }
    }
    return ORR_ROOT;
}

static const OrrLevel *level_of(const OrrScripts *scripts, OrrEntity root) {
    size_t place = orr_level_find(orr_stage(scripts), root);
    const OrrLevel *level = place ? orr_stage(scripts)->levels.items[place - 1] : NULL;
    return level && level->defined.text ? level : NULL;
}

bool orr_scripts_next_scene(const OrrScripts *scripts, size_t *cursor, OrrEntity *out) {
    const OrrStage *stage = orr_stage(scripts);
    while (*cursor && *cursor <= stage->levels.count &&
           !stage->levels.items[*cursor - 1]->defined.text)
        ++*cursor;
    if (*cursor > stage->levels.count)
        return false;
    *out = *cursor ? stage->levels.items[*cursor - 1]->root : ORR_ROOT;
    ++*cursor;
    return true;
}

static bool lay_out(OrrScripts *scripts, OrrWorld **world, OrrEntity root, OrrString images) {
    OrrError err;
    bool ok = orr_vm_make_world(scripts, world, &err) && orr_world_reset(*world, &err) &&
              orr_entity_create_as(*world, NULL, root, &err);
    for (size_t at = 0; ok && at < images.length;) {
        OrrEntityImage *image = (OrrEntityImage *)(images.text + at);
        orr_entity_image_forget_freed(scripts, image);
        ok = orr_entity_image_restore(*world, image, &err);
        at += image->size;
    }
    if (ok)
        orr_world_sort_names(*world);
    return ok;
}

/* Short of memory, a level is taken to define nothing, as the scene's own worlds say. */
static bool show_level(OrrScripts *scripts, OrrEntity root) {
    const OrrLevel *level = level_of(scripts, root);
    if (!level)
        return false;
    if (level->hash != scripts->shown_level.hash)
        scripts->shown_level.hash =
            lay_out(scripts, &scripts->shown_level.base, root, level->base) &&
                    lay_out(scripts, &scripts->shown_level.defined, root, level->defined)
                ? level->hash
                : 0;
    return scripts->shown_level.hash;
}

OrrWorld *orr_scripts_defined_world(OrrScripts *scripts, OrrEntity scene) {
    return show_level(scripts, scene) ? scripts->shown_level.defined : scripts->defined;
}

OrrWorld *orr_scripts_base_world(OrrScripts *scripts, OrrEntity scene) {
    if (show_level(scripts, scene))
        return scripts->shown_level.base;
    return orr_stage(scripts)->scene_file.targets.count ? scripts->base : scripts->defined;
}

OrrAssetId orr_scripts_scene_file(const OrrScripts *scripts, OrrEntity scene) {
    const OrrLevel *level = level_of(scripts, scene);
    return level ? level->scene_file : scene.index ? 0 : orr_stage(scripts)->scene_file.file;
}

OrrOverrideTarget *orr_scripts_targets(const OrrScripts *scripts, OrrEntity scene, size_t *count) {
    const OrrLevel *level = level_of(scripts, scene);
    *count = level         ? level->target_count
             : scene.index ? 0
                           : orr_stage(scripts)->scene_file.targets.count;
    return level ? level->targets : orr_stage(scripts)->scene_file.targets.items;
}
