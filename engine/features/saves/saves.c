/* SaveData and LoadData. What a run has saved is part of the simulation, so it rewinds; under that
 * lies what the store held as the run began. */
#include "api/feature.h"
#include "core/hash.h"
#include "features/saves/format.h"

#include <string.h>

enum { MOST_NAMES_USED = 20 * ORR_MAX_SAVE_NAMES }; /* A deleted one keeps its entry. */

typedef struct Entry {
    char name[ORR_MAX_SAVE_NAME + 1];
    uint8_t *data; /* In the heap. */
    size_t size;
} Entry;

typedef struct State {
    ORR_ARRAY(Entry) entries;
} State;

/* What a set-up that is running aside has saved, which only it may read back. */
typedef struct Cache {
    OrrSaves aside;
    uint64_t reload_step;
} Cache;

static Entry *find_entry(const State *state, const char *name) {
    for (size_t i = 0; i < state->entries.count; i++)
        if (strcmp(state->entries.items[i].name, name) == 0)
            return &state->entries.items[i];
    return NULL;
}

static bool is_aside(const OrrCall *call) {
    return orr_call_is_aside(call) &&
           !((const OrrSystemContext *)call->user)->api->is_redoing_set_up;
}

static OrrSaves *saved_aside(const OrrSystemContext *context) {
    Cache *cache = context->cache;
    if (cache->reload_step != context->api->reload_steps)
        orr_saves_free(&cache->aside);
    cache->reload_step = context->api->reload_steps;
    return &cache->aside;
}

static bool check_name(OrrString name, OrrError *err) {
    return (name.length && name.length <= ORR_MAX_SAVE_NAME) ||
           ORR_FAIL(err, ORR_ERROR_LIMIT, "a name has 1 to %d bytes, not %zu", ORR_MAX_SAVE_NAME,
                    name.length);
}

static bool load_initial(OrrCall *call, const char *name, OrrValue *out, OrrError *err) {
    OrrSaveStore *store = ((OrrSystemContext *)call->user)->api->saves;
    OrrSave *initial = orr_save_store_initial(store, name, err);
    if (!initial || !initial->bytes.size || orr_save_decode(call, initial->bytes, out, err))
        return initial;
    *out = (OrrValue){0};
    if (err->code == ORR_ERROR_FORMAT)
        orr_save_store_set_aside(store, initial, err->message);
    else
        orr_error_prefix(err, "the saved data '%s'", name);
    return err->code == ORR_ERROR_FORMAT;
}

/* The scene's own set-up reads what it did at first, so that a reload finds no difference. */
ORR_BINDING(load_data) {
    const OrrSystemContext *context = call->user;
    const char *name = args[0].string.text;
    const OrrSave *own = is_aside(call) ? orr_saves_find(saved_aside(context), name) : NULL;
    const Entry *entry = is_aside(call) && context->api->is_setting_up_aside
                             ? NULL
                             : find_entry(context->state, name);
    OrrBytes saved = own     ? own->bytes
                     : entry ? (OrrBytes){entry->data, entry->size}
                             : (OrrBytes){0};
    OrrValue value = {0};
    if (!check_name(args[0].string, err) ||
        !(own || entry ? !saved.size || orr_save_decode(call, saved, &value, err)
                       : load_initial(call, name, &value, err)))
        return false;
    call->results[0] = value.type ? value : args[1];
    return true;
}

#define NAME_PARAM ORR_FIELD("name", STRING, "Any text of up to 64 bytes. It is never a path.")

static const OrrFunction load = {
    .name = "LoadData",
    .call = load_data,
    .doc = "What SaveData last stored under a name, in this run or an earlier one. A damaged file "
           "is kept "
           "aside, with a warning, and counts as none.",
    .example = "local best = LoadData(\"best\", 0)\nfunction Update() DrawText(\"Best: \" .. best, "
               "10, 10) end",
    .see = "SaveData",
    .params = {NAME_PARAM,
               ORR_FIELD("default", ANY, "For when there is none.", .flags = ORR_FIELD_OPTIONAL)},
    .results = {ORR_FIELD("value", ANY, "A fresh copy.")},
};

static bool keep(OrrSystemContext *context, const char *name, OrrBytes text, OrrError *err) {
    State *state = context->state;
    Entry *entry = find_entry(state, name);
    if (text.size > ORR_MAX_SAVE_BYTES)
        return ORR_FAIL(err, ORR_ERROR_LIMIT, "as text, the data is over the limit of %zu MB",
                        ORR_MAX_SAVE_BYTES / ORR_MB);
    size_t names = text.size > 0, bytes = text.size;
    for (size_t i = 0; i < state->entries.count; i++) {
        size_t size = &state->entries.items[i] == entry ? 0 : state->entries.items[i].size;
        names += size > 0;
        bytes += size;
    }
    if (!entry && state->entries.count == MOST_NAMES_USED)
        return ORR_FAIL(err, ORR_ERROR_LIMIT, "a run may save and delete at most %d names",
                        MOST_NAMES_USED);
    if (names > ORR_MAX_SAVE_NAMES || bytes > ORR_MAX_SAVES_BYTES)
        return ORR_FAIL(err, ORR_ERROR_LIMIT,
                        "saved data is over its limits of %d names and %zu MB", ORR_MAX_SAVE_NAMES,
                        ORR_MAX_SAVES_BYTES / ORR_MB);
    uint8_t *data =
        entry || ORR_HEAP_RESERVE(&context->heap, state->entries, state->entries.count + 1)
            ? orr_heap_alloc(&context->heap, text.size + 1)
            : NULL;
    if (!data)
        return ORR_FAIL(err, ORR_ERROR_LIMIT, "no memory is left for saved data");
    if (!entry) {
        entry = memset(&state->entries.items[state->entries.count++], 0, sizeof *entry);
        memcpy(entry->name, name, strlen(name) + 1);
    }
    orr_heap_free(&context->heap, entry->data, entry->size + 1);
    entry->data = memcpy(data, text.size ? text.data : (const uint8_t *)"", text.size + 1);
    entry->size = text.size;
    return true;
}

/* Its data is the name, a NUL, and the text. */
static void write_out(const OrrSideEffect *effect) {
    const char *name = (const char *)effect->data.data;
    size_t skipped = strlen(name) + 1;
    orr_save_store_write(effect->user, name,
                         (OrrBytes){effect->data.data + skipped, effect->data.size - skipped});
}

static bool post(const OrrSystemContext *context, OrrString name, OrrBytes text, OrrError *err) {
    OrrSideEffects *effects = context->side_effects;
    OrrText both = {0};
    if (effects->discarded & ORR_SIDE_EFFECT_ACTION)
        return true;
    if (effects->bytes + text.size > ORR_MAX_SAVES_BYTES)
        return ORR_FAIL(err, ORR_ERROR_LIMIT, "over %zu MB are waiting to be saved",
                        ORR_MAX_SAVES_BYTES / ORR_MB);
    if (context->api->saves->is_scene_ending)
        orr_saves_put(&context->api->saves->pending, name.text, text);
    orr_text_add(&both, name.text, name.length + 1);
    orr_text_add(&both, (const char *)text.data, text.size);
    orr_side_effects_post(effects,
                          (OrrSideEffect){ORR_SIDE_EFFECT_ACTION, write_out, context->api->saves,
                                          .data = {(uint8_t *)both.data, both.length}});
    orr_text_free(&both);
    return true;
}

ORR_BINDING(save_data) {
    OrrSystemContext *context = call->user;
    const char *name = args[0].string.text;
    const OrrPlainLimits limits = {1000000, ORR_MAX_SAVE_DEPTH, ORR_MAX_SAVE_BYTES};
    OrrValue value = {0};
    OrrBytes text = {0};
    /* What it replaces is read first: for a rewind, and so that nothing unreadable is lost. */
    if (!check_name(args[0].string, err) ||
        !(find_entry(context->state, name) || load_initial(call, name, &(OrrValue){0}, err)) ||
        (args[1].type && !(orr_call_read_plain(call, args[1].ref, limits, &value, err) &&
                           orr_save_encode(&value, &text, err))))
        return false;
    bool ok = is_aside(call)
                  ? (saved_aside(context)->count <= ORR_MAX_SAVE_NAMES &&
                     orr_saves_put(saved_aside(context), name, text)) ||
                        ORR_FAIL(err, ORR_ERROR_LIMIT, "saved data is over its limit of %d names",
                                 ORR_MAX_SAVE_NAMES)
                  : keep(context, name, text, err) && post(context, args[0].string, text, err);
    orr_bytes_free(&text);
    return ok;
}

static const OrrFunction save = {
    .name = "SaveData",
    .call = save_data,
    .doc = "Stores a value for later runs of this project. A seek, a replay and a reload write "
           "nothing.",
    .example = "local visits = LoadData(\"visits\", 0) + 1\nSaveData(\"visits\", visits)",
    .see = "LoadData",
    .params = {NAME_PARAM,
               ORR_FIELD("value", ANY,
                         "Booleans, numbers, strings, vectors, rotations, colours, and tables of "
                         "these. Nil deletes it.",
                         .flags = ORR_FIELD_NULLABLE)},
};

static uint64_t hash(const OrrSystemContext *context) {
    const State *state = context->state;
    uint64_t sum = 0;
    for (size_t i = 0; i < state->entries.count; i++) {
        const Entry *entry = &state->entries.items[i];
        sum += orr_hash_bytes(orr_hash_string(0, entry->name), entry->data, entry->size);
    }
    return sum;
}

static void free_cache(OrrSystemContext *context) {
    orr_saves_free(&((Cache *)context->cache)->aside);
}

const OrrFeature orr_saves_feature = {
    .module =
        &(const OrrModule){.group = "Saved data",
                           .doc =
                               "Saved games, scores and options, which are private to the project.",
                           .functions = ORR_LIST_OF(OrrFunction, &save, &load)},
    .system = &(const OrrSystem){.state_size = sizeof(State),
                                 .heap_size = 2 * ORR_MAX_SAVES_BYTES,
                                 .cache_size = sizeof(Cache),
                                 .hash = hash,
                                 .free_cache = free_cache},
};
