/* Tells when an edit is to code whose entities no set-up made, so that it changes none of them. */
#include "core/hash.h"
#include "scene/components/editor_hints.h"
#include "script/reload/reload.h"
#include "script/stage/files.h"
#include "script/stage/levels.h"
#include "script/trace/birthplaces.h"
#include "script/vm/sources.h"
#include "world/hierarchy.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_WARNINGS = 4 };

typedef struct Range {
    const OrrToken *first, *end;
} Range;

static uint64_t hash_range(Range range) {
    uint64_t hash = 0;
    for (const OrrToken *at = range.first; at < range.end; at++)
        hash = orr_hash_bytes(hash, at->text, at->length);
    return hash;
}

static Range lines_of(const OrrTokens *tokens, uint32_t first, uint32_t last) {
    return (Range){orr_tokens_at_line(tokens, first), orr_tokens_at_line(tokens, last + 1)};
}

static size_t indent_of(const OrrToken *token, const OrrAsset *source) {
    const char *start = (const char *)source->bytes.data;
    const char *line = orr_find_last_byte(start, '\n', (size_t)(token->text - start));
    return strspn(line ? line + 1 : start, " \t");
}

/* A callback does much besides, so only the block around the call counts. */
static Range code_around(const OrrEditedScript *script, int side, struct OrrBirthCall call) {
    const OrrTokens *tokens = &script->tokens[side];
    Range whole = lines_of(tokens, call.first_line, call.last_line),
          block = lines_of(tokens, call.line, call.line);
    bool is_callback = false;
    for (const OrrToken *at = whole.first; at < whole.end && at->line == whole.first->line; at++)
        is_callback |= orr_token_is(at, "Update LateUpdate") ||
                       (at->length > 2 && strncmp(at->text, "On", 2) == 0);
    if (!is_callback || call.line == call.first_line)
        return whole;
    size_t indent = indent_of(block.first, script->versions[side]);
    bool is_inner =
        indent > indent_of(orr_tokens_at_line(tokens, call.first_line + 1), script->versions[side]);
    while (is_inner && block.first > whole.first &&
           indent_of(block.first - 1, script->versions[side]) >= indent)
        block.first--;
    while (is_inner && block.end < whole.end &&
           indent_of(block.end, script->versions[side]) >= indent)
        block.end++;
    return block;
}

/* The statement at the margin that assigns to a name; empty if there is none. */
static Range top_level_assignment(const OrrEditedScript *script, int side, const OrrToken *name) {
    const OrrToken *at = script->tokens[side].items;
    const OrrAsset *source = script->versions[side];
    while (at->kind != ORR_TOKEN_END &&
           (at->length != name->length || memcmp(at->text, name->text, name->length) != 0 ||
            !orr_token_is(at + 1, "=") || indent_of(at, source)))
        at++;
    Range range = {at, at};
    while (range.end->kind != ORR_TOKEN_END &&
           (range.end->line == at->line || indent_of(range.end, source)))
        range.end++;
    return range;
}

/* What a call gives, such as an entity, is merged for itself. */
static bool is_edited_data(const OrrEditedScript *script, const OrrToken *name) {
    Range old = top_level_assignment(script, ORR_OLD, name),
          new = top_level_assignment(script, ORR_NEW, name);
    return old.end - old.first > 2 && new.end - new.first > 2 &&
           (old.first[2].kind != ORR_TOKEN_NAME ||
            orr_token_is(&old.first[2], "Vec3 Color Quat Tweak")) &&
           hash_range(old) != hash_range(new);
}

static struct OrrBirthCall follow(const OrrEditedScript *script, struct OrrBirthCall call) {
    uint32_t line = orr_line_map_get(&script->lines, call.line),
             first = orr_line_map_get(&script->lines, call.first_line);
    uint32_t last = orr_line_map_get(&script->lines, call.last_line);
    first = first ? first : line ? line - ORR_MIN(call.line - call.first_line, line - 1) : 0;
    return (struct OrrBirthCall){call.file, line ? line : first, first,
                                 last >= first && last ? last
                                                       : first + call.last_line - call.first_line};
}

/* Of what the module assigns to a key that is so many tables deep, in its constructors or at its
 * margin. */
static uint64_t hash_values(const OrrEditedScript *module, int side, const OrrToken *key,
                            int deep) {
    uint64_t hash = 0;
    int depth = 0, dots = 0, line = 0;
    for (const OrrToken *at = module->tokens[side].items; at->kind != ORR_TOKEN_END; at++) {
        dots = depth ? dots : (at->line == line ? dots : 0) + orr_token_is(at, ".");
        line = at->line;
        depth += orr_token_is(at, "{") - orr_token_is(at, "}");
        if (depth + dots != deep || at->length != key->length ||
            memcmp(at->text, key->text, key->length) != 0 || !orr_token_is(at + 1, "=") ||
            orr_token_is(at + 2, "function") || (!depth && indent_of(at, module->versions[side])))
            continue;
        Range value = {at, at + 2};
        for (int inner = 0;
             value.end->kind != ORR_TOKEN_END &&
             (inner || (value.end->line == at->line && !orr_token_is(value.end, ", }")));
             value.end++)
            inner += orr_token_is(value.end, "( {") - orr_token_is(value.end, ") }");
        hash = orr_hash_mix(hash, hash_range(value));
    }
    return hash;
}

static bool is_required_by(const OrrTokens *tokens, const OrrEditedScript *module) {
    char name[256];
    OrrPath path;
    for (const OrrToken *at = tokens->items; at->kind != ORR_TOKEN_END; at++) {
        const OrrToken *given = at + 1 + orr_token_is(at + 1, "(");
        if (!orr_token_is(at, "require") || given->kind != ORR_TOKEN_STRING || given->length < 2)
            continue;
        snprintf(name, sizeof name, "%.*s", (int)given->length - 2, given->text + 1);
        if (orr_files_module_path(&path, name) &&
            orr_ends_with(module->versions[ORR_NEW]->name, path.text))
            return true;
    }
    return false;
}

static bool names_edited_field(const OrrReload *reload, const OrrEditedScript *script,
                               struct OrrBirthCall call) {
    Range code = code_around(script, ORR_OLD, call);
    for (size_t i = 0; i < reload->scripts.count; i++) {
        const OrrEditedScript *module = &reload->scripts.items[i];
        if (!module->has_new_code || !is_required_by(&script->tokens[ORR_OLD], module))
            continue;
        int deep = 0;
        for (const OrrToken *at = code.first + 1; at < code.end; at++) {
            deep = orr_token_is(at, ".") ? deep + 1 : orr_token_is(at - 1, ".") ? deep : 0;
            if (deep && at->kind == ORR_TOKEN_NAME && !orr_token_is(at + 1, ".") &&
                hash_values(module, ORR_OLD, at, deep) != hash_values(module, ORR_NEW, at, deep))
                return true;
        }
    }
    return false;
}

static bool names_edited_module(const OrrReload *reload, struct OrrBirthCall call) {
    const OrrEditedScript *edited = orr_reload_script(reload, call.file);
    if (edited)
        return names_edited_field(reload, edited, call);
    OrrAsset *source = orr_assets_get(orr_vm(reload->L)->desc.assets, call.file);
    if (!source || !strstr((const char *)source->bytes.data, "require"))
        return false;
    OrrEditedScript script = {call.file, {source}, .tokens = {orr_tokens_read(source)}};
    bool does = names_edited_field(reload, &script, call);
    free(script.tokens[ORR_OLD].items);
    return does;
}

/* Whether the code around the call has been edited, or a value that it names, of the top level or
 * of a module. */
static bool is_edited(const OrrReload *reload, struct OrrBirthCall call) {
    const OrrEditedScript *script = orr_reload_script(reload, call.file);
    if (call.first_line && names_edited_module(reload, call))
        return true;
    if (!script || !script->has_new_code || !call.first_line)
        return false;
    Range old = code_around(script, ORR_OLD, call);
    if (hash_range(old) != hash_range(code_around(script, ORR_NEW, follow(script, call))))
        return true;
    for (const OrrToken *at = old.first; at < old.end; at++)
        if (at->kind == ORR_TOKEN_NAME && at > old.first && !orr_token_is(at - 1, ". :") &&
            is_edited_data(script, at))
            return true;
    return false;
}

/* The line, and as many more as close its brackets. */
static Range call_at(const OrrTokens *tokens, uint32_t line) {
    Range range = lines_of(tokens, line, line);
    int depth = 0;
    for (const OrrToken *at = range.first;
         at->kind != ORR_TOKEN_END && (at < range.end || depth > 0); at++) {
        depth += orr_token_is(at, "( {") - orr_token_is(at, ") }");
        range.end = ORR_MAX(range.end, at + 1);
    }
    return range;
}

/* Of the arguments of LoadScene, less their names; 0 if it is not called there. A function that is
 * written in the call is the level's own, and so is reached. */
static uint64_t hash_load(Range call) {
    uint64_t hash = 0;
    const OrrToken *at = call.first;
    while (at < call.end && !orr_token_is(at, "LoadScene"))
        at++;
    for (; at < call.end && !orr_token_is(at, "function"); at++)
        hash = at->kind == ORR_TOKEN_NAME ? hash : orr_hash_bytes(hash, at->text, at->length);
    return hash;
}

static bool is_load_edited(const OrrReload *reload, struct OrrBirthCall call) {
    const OrrEditedScript *script = orr_reload_script(reload, call.file);
    if (!script || !script->has_new_code || !call.first_line)
        return false;
    uint64_t old = hash_load(call_at(&script->tokens[ORR_OLD], call.line)),
             new = hash_load(call_at(&script->tokens[ORR_NEW], follow(script, call).line));
    return old && new &&old != new;
}

static void warn_of_levels(const OrrReload *reload) {
    const OrrScripts *scripts = orr_vm(reload->L);
    const OrrStage *stage = reload->running.stage;
    for (size_t i = 0; i < stage->levels.count; i++) {
        OrrEntity root = stage->levels.items[i]->root;
        uint32_t number = orr_birthplace_number(scripts, root);
        if (!number || !stage->levels.items[i]->is_late ||
            orr_entity_parent(reload->running.world, root).index)
            continue;
        struct OrrBirthCall call = scripts->state->birthplaces.list.items[number - 1].calls[0];
        if (is_load_edited(reload, call))
            orr_text_printf(reload->desc->warnings,
                            "%s:%u: the edit cannot reach '%.60s', which this line loaded in play; "
                            "load it again, or press F4 to replay\n",
                            orr_files_name(scripts, call.file),
                            follow(orr_reload_script(reload, call.file), call).line,
                            orr_entity_label(reload->running.world, root));
    }
}

static void warn(const OrrReload *reload, struct OrrBirthCall call, OrrEntity first, size_t count) {
    const OrrEditedScript *script = orr_reload_script(reload, call.file);
    OrrText *text = reload->desc->warnings;
    orr_text_printf(text, "%s:%u: the edit cannot reach '%.60s'",
                    orr_files_name(orr_vm(reload->L), call.file),
                    script && follow(script, call).line ? follow(script, call).line : call.line,
                    orr_entity_label(reload->running.world, first));
    if (count > 1)
        orr_text_printf(text, " and %zu more", count - 1);
    orr_text_put(text,
                 ", which this line made in play; build it in LoadScene, or press F4 to replay\n");
}

void orr_reload_warn_of_unreached(const OrrReload *reload) {
    const OrrScripts *scripts = orr_vm(reload->L);
    const OrrBirthplaces *places = &scripts->state->birthplaces;
    const OrrWorld *world = reload->running.world;
    struct {
        size_t count;
        OrrEntity first;
    } *living = orr_reload_alloc(reload, places->list.count + 1, sizeof *living);
    for (uint32_t index = (uint32_t)places->births.count; reload->scripts.count && index-- > 1;) {
        OrrEntity entity = {index, places->births.items[index].generation};
        if (orr_entity_is_alive(world, entity)) {
            living[places->births.items[index].place].first = entity;
            living[places->births.items[index].place].count++;
        }
    }
    for (size_t i = 0, warned = 0; i < places->list.count && warned < MOST_WARNINGS; i++) {
        const OrrBirthplace *place = &places->list.items[i];
        bool is_unreached = false;
        for (size_t call = 0;
             living[i + 1].count && !place->is_defined && call < ORR_BIRTHPLACE_CALLS; call++)
            is_unreached = is_unreached || is_edited(reload, place->calls[call]);
        if (!is_unreached)
            continue;
        for (size_t other = i + 1; other < places->list.count;
             other++) { /* One line, by other ways. */
            if (!places->list.items[other].is_defined &&
                memcmp(places->list.items[other].calls, place->calls, sizeof *place->calls) == 0) {
                living[i + 1].count += living[other + 1].count;
                living[other + 1].count = 0;
            }
        }
        warn(reload, place->calls[0], living[i + 1].first, living[i + 1].count);
        warned++;
    }
    warn_of_levels(reload);
}

void orr_reload_follow_birthplaces(const OrrReload *reload) {
    const OrrBirthplaces *places = &orr_vm(reload->L)->state->birthplaces;
    for (size_t i = 0; reload->scripts.count && i < places->list.count; i++) {
        for (struct OrrBirthCall *call = places->list.items[i].calls;
             call < places->list.items[i].calls + ORR_BIRTHPLACE_CALLS; call++) {
            const OrrEditedScript *script = orr_reload_script(reload, call->file);
            if (script && call->first_line)
                *call = follow(script, *call);
            else if (script)
                call->line = orr_line_map_get(&script->lines, call->line);
        }
    }
    if (reload->scripts.count)
        orr_birthplaces_forget_chains(reload->L);
}
