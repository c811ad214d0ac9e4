/* The marks by which paths name the unnamed entities that scripts made. */
#include "script/origins.h"
#include "script/stage/levels.h"

#include <stdlib.h>
#include <string.h>

typedef struct Marker {
    OrrScripts *scripts;
    bool has_entries;
    OrrMap entries; /* By handle: its journal's number, and below that its entry there plus one. */
    OrrMap chains;  /* By the address of a chain's first site: its place in `marks`, plus one. */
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

static OrrMark mark_of_chain(Marker *marker, const OrrJournalEntry *made,
                             const OrrCallSite *sites) {
    OrrScripts *scripts = marker->scripts;
    OrrMark mark = {0};
    for (size_t i = 0; i < made->site_count; i++) {
        OrrCallSite site = sites[i];
        const OrrAsset *file = orr_assets_get(scripts->desc.assets, site.file);
        const char *text = file ? (const char *)file->bytes.data : NULL;
        if (text)
            orr_mark_add(&mark, file->name, text, start_of(marker, site, text), site.line);
    }
    return mark;
}

static void index_entries(Marker *marker) {
    const OrrStage *stage = orr_stage(marker->scripts);
    marker->has_entries = true;
    for (size_t number = stage->levels.count + 1; number-- > 0;) { /* One may be loading. */
        OrrJournal journal = orr_stage_journal(stage, number);
        for (size_t i = 0; i < journal.count; i++)
            if (journal.entries[i].kind == ORR_MADE_ENTITY)
                *orr_map_at(&marker->entries, orr_entity_bits(journal.entries[i].entity)) =
                    number << 32 | (i + 1);
    }
}

static OrrMark mark_entity(void *user, OrrEntity entity) {
    Marker *marker = user;
    if (!marker->has_entries)
        index_entries(marker);
    uint64_t entry = orr_map_get(&marker->entries, orr_entity_bits(entity));
    OrrJournal journal = orr_stage_journal(orr_stage(marker->scripts), entry >> 32);
    const OrrJournalEntry *made = entry ? &journal.entries[(uint32_t)entry - 1] : NULL;
    if (!made || !made->site_count)
        return (OrrMark){0};
    const OrrCallSite *sites = &journal.sites[made->first_site];
    uint64_t *place = orr_map_at(&marker->chains, (uintptr_t)sites);
    if (!*place) {
        ORR_PUSH(marker->marks, mark_of_chain(marker, made, sites));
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
