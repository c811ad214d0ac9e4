#include "script/origins.h"
#include "script/stage/stage.h"

#include <stdlib.h>
#include <string.h>

typedef struct Marker {
    OrrScripts *scripts;
    OrrMap entries; /* By entity index: its entry in the journal, plus one. */
    OrrMap chains;  /* By a chain's first site: its place in `marks`, plus one. */
    OrrMap starts;  /* By file and line: where it begins, plus one. */
    ORR_ARRAY(OrrMark) marks;
} Marker;

/* A line that the file lacks begins at its end. */
static size_t start_of(Marker *marker, OrrCallSite site, const char *text) {
    uint64_t file = (uint64_t)site.file << 32;
    const char *at = orr_map_get(&marker->starts, file | 1) ? NULL : text;
    for (uint32_t line = 1; at; line++) {
        *orr_map_at(&marker->starts, file | line) = (uint64_t)(at - text) + 1;
        at = strchr(at, '\n');
        at = at ? at + 1 : NULL;
    }
    size_t start = orr_map_get(&marker->starts, file | site.line);
    return start ? start - 1 : strlen(text);
}

static OrrMark mark_of_chain(Marker *marker, const OrrJournalEntry *made) {
    OrrScripts *scripts = marker->scripts;
    OrrMark mark = {0};
    for (size_t i = 0; i < made->site_count; i++) {
        OrrCallSite site = orr_stage(scripts)->sites.items[made->first_site + i];
        const OrrAsset *file = orr_assets_get(scripts->desc.assets, site.file);
        const char *text = file ? (const char *)file->bytes.data : NULL;
        if (text)
            orr_mark_add(&mark, file->name, text, start_of(marker, site, text), site.line);
    }
    return mark;
}

static OrrMark mark_entity(void *user, OrrEntity entity) {
    Marker *marker = user;
    const OrrStage *stage = orr_stage(marker->scripts);
    for (size_t i = marker->entries.count ? stage->journal.count : 0; i < stage->journal.count; i++)
        if (stage->journal.items[i].kind == ORR_MADE_ENTITY)
            *orr_map_at(&marker->entries, orr_entity_bits(stage->journal.items[i].entity)) = i + 1;
    uint64_t entry = orr_map_get(&marker->entries, orr_entity_bits(entity));
    if (!entry || !stage->journal.items[entry - 1].site_count)
        return (OrrMark){0};
    const OrrJournalEntry *made = &stage->journal.items[entry - 1];
    uint64_t *place = orr_map_at(&marker->chains, made->first_site);
    if (!*place) {
        ORR_PUSH(marker->marks, mark_of_chain(marker, made));
        *place = marker->marks.count;
    }
    return marker->marks.items[*place - 1];
}

OrrPaths orr_scripts_paths(OrrScripts *scripts, const OrrWorld *world) {
    Marker *marker = orr_alloc(1, sizeof *marker);
    marker->scripts = scripts;
    return (OrrPaths){.world = world, .mark = mark_entity, .user = marker};
}

void orr_scripts_paths_free(OrrPaths *paths) {
    Marker *marker = paths->user;
    orr_map_free(&marker->entries);
    orr_map_free(&marker->chains);
    orr_map_free(&marker->starts);
    free(marker->marks.items);
    free(marker);
    orr_paths_free(paths);
}

static const OrrJournalEntry *entry_of(const OrrStage *stage, OrrEntity entity) {
    for (size_t i = stage->journal.count; i-- > 0;) {
        const OrrJournalEntry *made = &stage->journal.items[i];
        if (made->kind == ORR_MADE_ENTITY && orr_entity_equal(made->entity, entity))
            return made;
    }
    return NULL;
}

void orr_scripts_provenance(OrrScripts *scripts, OrrEntity entity, OrrProvenance *out) {
    const OrrStage *stage = orr_stage(scripts);
    const OrrJournalEntry *made = stage->has_definition ? entry_of(stage, entity) : NULL;
    out->file = NULL;
    out->is_self_made = false;
    out->layer_count = 0;
    out->is_defined = made && made->is_kept && !made->is_late;
    if (!made)
        return;
    for (size_t i = made->site_count; i-- > 0;) {
        OrrCallSite site = stage->sites.items[made->first_site + i];
        if (site.file) {
            out->file = orr_assets_name(scripts->desc.assets, site.file);
            out->line = site.line;
        }
    }
    out->is_self_made = made->maker.entity.index && (out->file || !made->layer_count);
    for (; out->layer_count < made->layer_count; out->layer_count++) {
        OrrCallSite site =
            stage->sites.items[made->first_site + made->site_count + out->layer_count];
        OrrDocument *document = orr_assets_get(scripts->desc.assets, site.file)->document;
        if (!document || site.line >= document->nodes.count)
            break; /* A file that was loaded late, and no longer can be, keeps its old entries. */
        out->layers[out->layer_count] =
            (OrrLayer){document, document->nodes.items[site.line], site.file, ORR_NO_PART};
    }
}

OrrWorld *orr_scripts_base_world(OrrScripts *scripts) {
    return orr_stage(scripts)->targets.count ? scripts->base : scripts->defined;
}

OrrAssetId orr_scripts_scene_file(const OrrScripts *scripts) {
    return orr_stage(scripts)->scene_file;
}

OrrOverrideTarget *orr_scripts_targets(const OrrScripts *scripts, size_t *count) {
    *count = orr_stage(scripts)->targets.count;
    return orr_stage(scripts)->targets.items;
}
