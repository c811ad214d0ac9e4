#include "script/stage/definition.h"
#include "core/hash.h"
#include "script/bind/bridge.h"
#include "script/stage/files.h"
#include "script/stage/instances.h"
#include "script/stage/levels.h"
#include "script/stage/timers.h"
#include "script/trace/birthplaces.h"
#include "script/trace/shallow_copy.h"
#include "script/vm/invoke.h"
#include "script/vm/tables.h"
#include "world/entity_image.h"
#include "world/hierarchy.h"

#include <string.h>

enum { LONGEST_CHAIN = 24, RECENT_CHAINS = 16, LONGEST_LINEAGE = 4 };

/* The chain stops at a call through the engine (AttachScript, require), since what is made beyond
 * that is known by its own maker, whoever set that going. */
static uint16_t read_chain(lua_State *L, OrrCallSite chain[LONGEST_CHAIN], uint64_t *how) {
    uint16_t count = 0;
    lua_Debug frame;
    for (int level = 0; level < LONGEST_CHAIN && lua_getstack(L, level, &frame); level++) {
        lua_getinfo(L, "Slf", &frame);
        const OrrFunction *binding = orr_to_function(L, -1);
        lua_pop(L, 1);
        if (binding && level > 0)
            break;
        if (binding)
            *how = orr_hash_string(0, binding->name);
        else if (frame.currentline > 0)
            chain[count++] =
                (OrrCallSite){orr_files_of_source(L, frame.source), (uint32_t)frame.currentline};
    }
    return count;
}

/* What a node says of its own entity stands in for a chain, so that a renamed one is recognised. */
static OrrCallSite site_of_contents(json_t *node) {
    static const char *const keys[] = {"template", "model", "components", "scripts"};
    uint64_t hash = 0;
    for (size_t i = 0; i < ORR_COUNT(keys); i++)
        hash = orr_json_hash(hash, json_object_get(node, keys[i]));
    return (OrrCallSite){.line = (uint32_t)hash};
}

static size_t read_sites(lua_State *L, const OrrOrigin *origin, OrrJournalEntry *made,
                         OrrCallSite *sites) {
    OrrLayers layers = origin ? origin->layers : (OrrLayers){0};
    if (!origin || origin->is_scripted) {
        made->site_count = read_chain(L, sites, &made->how);
    } else {
        made->maker = (OrrActor){.entity = origin->parent};
        if (layers.count)
            sites[made->site_count++] = site_of_contents(layers.items[layers.count - 1].node);
    }
    made->layer_count = ORR_MIN(layers.count, ORR_KEPT_LAYERS);
    for (size_t i = 0; i < made->layer_count; i++) {
        const OrrLayer *layer = &layers.items[layers.count - made->layer_count + i];
        sites[made->site_count + i] = (OrrCallSite){
            layer->file, (uint32_t)orr_map_get(&layer->document->numbers, (uintptr_t)layer->node)};
    }
    return made->site_count + (size_t)made->layer_count;
}

static void add_sites(lua_State *L, OrrStage *stage, const OrrOrigin *origin,
                      OrrJournalEntry *made) {
    OrrCallSite sites[LONGEST_CHAIN + ORR_KEPT_LAYERS];
    size_t count = read_sites(L, origin, made, sites), size = count * sizeof *sites;
    for (size_t i = stage->journal.count;
         size && i-- > stage->first_sharing_entry && i + RECENT_CHAINS >= stage->journal.count;) {
        const OrrJournalEntry *recent = &stage->journal.items[i];
        made->first_site = recent->first_site;
        if (recent->site_count == made->site_count && recent->layer_count == made->layer_count &&
            memcmp(&stage->sites.items[recent->first_site], sites, size) == 0)
            return;
    }
    if (!ORR_HEAP_RESERVE(&orr_vm(L)->heap, stage->sites, stage->sites.count + ORR_COUNT(sites)))
        orr_vm_out_of_memory(L);
    made->first_site = (uint32_t)stage->sites.count;
    memcpy(&stage->sites.items[made->first_site], sites, size);
    stage->sites.count += count;
}

/* Adds an entry for the value on top. */
static OrrJournalEntry *note(lua_State *L, OrrJournalEntry made, const OrrOrigin *origin) {
    OrrStage *stage = orr_stage(orr_vm(L));
    if (!orr_stage_is_journaling(stage))
        return NULL;
    /* Outside a reload, only a level's sites are of any use once a late set-up has ended. */
    if (made.kind != ORR_MADE_INSTANCE && (!stage->is_set_up || stage->loading.index))
        add_sites(L, stage, origin, &made);
    if (stage->journal.count >= 4 * (size_t)ORR_MAX_ENTITIES ||
        !ORR_HEAP_RESERVE(&orr_vm(L)->heap, stage->journal, stage->journal.count + 1))
        orr_vm_out_of_memory(L);
    lua_pushvalue(L, -1);
    orr_entry_set(L, ORR_REGISTRY_MADE, (lua_Integer)stage->journal.count + 1);
    made.group = stage->group;
    stage->journal.items[stage->journal.count] = made;
    return &stage->journal.items[stage->journal.count++];
}

static bool is_taken(const OrrWorld *world, uint32_t index) {
    return index < world->state->index_count && (world->generations[index] & 1);
}

/* The trials of old code have handles that must last until they are merged. */
static bool is_reserved(const OrrScripts *scripts, const OrrHandlePlan *plan, uint32_t index) {
    bool is_so = is_taken(plan->reserved, index) || is_taken(scripts->world, index);
    for (int i = ORR_FIRST_OLD_TRIAL; i < ORR_TRIAL_WORLDS; i++)
        is_so |= scripts->trials[i] && is_taken(scripts->trials[i], index);
    return is_so;
}

static OrrEntity next_handle(const OrrScripts *scripts, OrrHandlePlan *plan) {
    uint32_t group = orr_stage(scripts)->group;
    while (plan->groups && plan->next < plan->count && plan->groups[plan->next] < group)
        plan->next++;
    bool is_planned =
        plan->next < plan->count && (!plan->groups || plan->groups[plan->next] == group);
    OrrEntity entity = is_planned ? plan->handles[plan->next++] : ORR_ROOT;
    if (!orr_entity_is_none(entity) && !is_taken(scripts->world, entity.index))
        return entity;
    do {
        entity = orr_entity_next_at(scripts->desc.world, ++plan->cursor);
    } while (orr_entity_is_none(entity) || is_reserved(scripts, plan, entity.index));
    return entity;
}

/* Noting it can run out of memory, so that comes first. */
static bool create_noted(lua_State *L, const char *name, const OrrOrigin *origin, OrrEntity *out,
                         OrrError *err) {
    OrrScripts *scripts = orr_vm(L);
    OrrStage *stage = orr_stage(scripts);
    *out =
        stage->plan.reserved ? next_handle(scripts, &stage->plan) : orr_entity_next(scripts->world);
    if (stage->has_definition &&
        (stage->is_set_up || (stage->is_trial && !stage->is_of_old_code)) &&
        !is_taken(scripts->desc.world, out->index) !=
            orr_entity_is_alive(scripts->desc.world, *out))
        orr_birthplace_note(L, *out, stage->defining);
    orr_push_handle(L, *out, 0);
    OrrJournalEntry *made =
        note(L,
             (OrrJournalEntry){.kind = ORR_MADE_ENTITY,
                               .maker = orr_invoke_actor(scripts),
                               .name = name && name[0] ? orr_hash_string(0, name) : 0},
             origin);
    lua_pop(L, 1);
    if (!orr_entity_create_as(scripts->world, name, *out, err))
        return false;
    if (made)
        made->entity = *out;
    return true;
}

bool orr_definition_create_entity(lua_State *L, const char *name, const OrrOrigin *origin,
                                  OrrEntity *out, OrrError *err) {
    OrrScripts *scripts = orr_vm(L);
    const OrrStage *stage = orr_stage(scripts);
    if (!(stage->has_definition || stage->defining
              ? create_noted(L, name, origin, out, err)
              : orr_entity_create(scripts->world, name, out, err)))
        return false;
    OrrEntity level = orr_level_current(scripts);
    return !level.index || orr_entity_set_parent(scripts->world, *out, level, false, err);
}

void orr_definition_note_instance(lua_State *L, OrrActor actor) {
    note(L, (OrrJournalEntry){.kind = ORR_MADE_INSTANCE, .maker = actor}, NULL);
}

void orr_definition_note_timer(lua_State *L) {
    const OrrTimer *timer = orr_to_timer(L, -1);
    note(
        L,
        (OrrJournalEntry){.kind = ORR_MADE_TIMER, .maker = timer->owner, .seconds = timer->seconds},
        NULL);
}

OrrDefining orr_definition_begin(lua_State *L) {
    OrrStage *stage = orr_stage(orr_vm(L));
    stage->defining++;
    return (OrrDefining){stage->journal.count, stage->sites.count, orr_vm(L)->state->next_serial};
}

void orr_definition_leave(lua_State *L, OrrDefining defining) {
    OrrStage *stage = orr_stage(orr_vm(L));
    if (--stage->defining || !stage->is_set_up)
        return;
    for (; stage->journal.count > defining.first_entry; stage->journal.count--) {
        lua_pushnil(L);
        orr_entry_set(L, ORR_REGISTRY_MADE, (lua_Integer)stage->journal.count);
    }
    stage->sites.count = ORR_MIN(stage->sites.count, defining.first_site);
    stage->first_sharing_entry = 0;
}

/* The parts of a thing are all like those of the next, and differ only in whose they are. */
static uint64_t hash_lineage(const OrrWorld *world, OrrEntity entity) {
    uint64_t hash = 0;
    for (int i = 0; i < LONGEST_LINEAGE && entity.index;
         i++, entity = orr_entity_parent(world, entity))
        hash = orr_hash_mix(hash, orr_entity_hash(world, entity, false));
    return hash;
}

void orr_definition_hash_entities(const OrrScripts *scripts) {
    const OrrStage *stage = orr_stage(scripts);
    for (size_t i = stage->scene_file.first_entry;
         stage->has_definition && !stage->is_set_up && i < stage->journal.count; i++) {
        OrrJournalEntry *made = &stage->journal.items[i];
        if (made->kind != ORR_MADE_ENTITY || made->place ||
            !orr_entity_is_alive(scripts->world, made->entity))
            continue;
        made->place = (uint32_t)hash_lineage(scripts->world, made->entity) | 1;
        made->contents = (uint32_t)orr_entity_hash(scripts->world, made->entity, true);
    }
}

/* Whether what the entry stands for, which is on top, is still there. */
static bool is_kept(lua_State *L, const OrrJournalEntry *made) {
    if (made->kind == ORR_MADE_ENTITY)
        return orr_entity_is_alive(orr_vm(L)->world, made->entity);
    if (made->kind == ORR_MADE_TIMER)
        return orr_timer_is_active(orr_to_timer(L, -1));
    return orr_instance_with_self(L, made->maker.entity, -1);
}

void orr_definition_end(lua_State *L, OrrDefining defining, int known, int roots) {
    OrrVmState *state = orr_vm(L)->state;
    OrrStage *stage = state->stage;
    stage->defining--;
    if (!stage->has_definition)
        return;
    orr_definition_hash_entities(orr_vm(L));
    lua_rawgeti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_MADE);
    for (size_t i = defining.first_entry; i < stage->journal.count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, -1, (lua_Integer)i + 1);
        stage->journal.items[i].is_kept = is_kept(L, &stage->journal.items[i]);
    }
    stage->defined_random = stage->random;
    stage->defined_scale = stage->clock.scale;
    /* The collector rests meanwhile, which is quicker and shows what the copies cost. */
    size_t bytes = state->lua_bytes, walk_bytes = orr_vm(L)->heap.blocks.used / 128;
    bool was_collecting = lua_gc(L, LUA_GCISRUNNING);
    lua_gc(L, LUA_GCSTOP);
    lua_rawgeti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_COPIES);
    orr_copy_stage(L, (OrrCopier){lua_gettop(L), known, roots, defining.serial});
    lua_pop(L, 2);
    if (was_collecting)
        lua_gc(L, LUA_GCRESTART);
    state->engine_bytes += state->lua_bytes - ORR_MIN(bytes + walk_bytes, state->lua_bytes);
}

void orr_definition_forget(lua_State *L) {
    OrrStage *stage = orr_stage(orr_vm(L));
    stage->has_definition = stage->scene_file.keeps_journal = false;
    stage->journal.count = 0;
    orr_vm(L)->state->engine_bytes = 0;
    for (int key = ORR_REGISTRY_MADE; key < ORR_REGISTRY_END; key++) {
        lua_rawgeti(L, LUA_REGISTRYINDEX, key);
        orr_vm_empty_table(L, -1);
        lua_pop(L, 1);
    }
}
