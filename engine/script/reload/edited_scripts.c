/* The old and the new text of each script that was edited. */
#include "script/lua54/code_hash.h"
#include "script/reload/reload.h"

#include <stdlib.h>
#include <string.h>

OrrTokens orr_tokens_read(const OrrAsset *source) {
    OrrString code = orr_lua_code(source->bytes.data, source->bytes.size);
    OrrLexer lexer = {code.text, code.text + code.length, 1};
    OrrTokens tokens = {0};
    do {
        OrrToken token = orr_lexer_next(&lexer);
        token.length = ORR_MIN(token.length, (size_t)(lexer.end - token.text));
        ORR_PUSH(tokens, token);
    } while (tokens.items[tokens.count - 1].kind != ORR_TOKEN_END);
    return tokens;
}

static bool differ(const OrrTokens *a, const OrrTokens *b) {
    for (size_t i = 0; a->count == b->count && i < a->count; i++)
        if (a->items[i].length != b->items[i].length ||
            memcmp(a->items[i].text, b->items[i].text, a->items[i].length) != 0)
            return true;
    return a->count != b->count;
}

void orr_reload_read_scripts(OrrReload *reload) {
    for (size_t i = 0; i < reload->desc->edit_count; i++) {
        const OrrEdit *edit = &reload->desc->edits[i];
        if (!edit->before || !edit->before->is_script)
            continue;
        OrrAsset *old = edit->before,
                 *new = orr_assets_get(orr_vm(reload->L)->desc.assets, edit->file);
        OrrEditedScript script = {
            edit->file,
            {old, new},
            orr_lines_follow((const char *)old->bytes.data, (const char *)new->bytes.data),
            {orr_tokens_read(old), orr_tokens_read(new)}};
        script.has_new_code = differ(&script.tokens[ORR_OLD], &script.tokens[ORR_NEW]);
        ORR_PUSH(reload->scripts, script);
    }
}

void orr_reload_free_scripts(OrrReload *reload) {
    for (size_t i = 0; i < reload->scripts.count; i++) {
        orr_line_map_free(&reload->scripts.items[i].lines);
        free(reload->scripts.items[i].tokens[ORR_OLD].items);
        free(reload->scripts.items[i].tokens[ORR_NEW].items);
    }
    free(reload->scripts.items);
}

const OrrEditedScript *orr_reload_script(const OrrReload *reload, OrrAssetId file) {
    for (size_t i = 0; i < reload->scripts.count; i++)
        if (reload->scripts.items[i].file == file)
            return &reload->scripts.items[i];
    return NULL;
}

uint32_t orr_reload_follow(const OrrReload *reload, OrrCallSite site) {
    const OrrEditedScript *script = orr_reload_script(reload, site.file);
    return script ? orr_line_map_get(&script->lines, site.line) : site.line;
}

const OrrToken *orr_tokens_at_line(const OrrTokens *tokens, uint32_t line) {
    size_t low = 0, high = tokens->count - 1;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if ((uint32_t)tokens->items[middle].line < line)
            low = middle + 1;
        else
            high = middle;
    }
    return &tokens->items[low];
}

static uint64_t hash_function(OrrReload *reload, int side, int function) {
    const OrrLuaProto *proto = orr_lua_proto(reload->L, function);
    if (reload->last_hashed[side].proto != proto)
        reload->last_hashed[side].hash = proto ? orr_hash_code_and_names(proto) : 0;
    reload->last_hashed[side].proto = proto;
    return reload->last_hashed[side].hash;
}

bool orr_reload_function_was_edited(OrrReload *reload, int old_function, int new_function) {
    return hash_function(reload, ORR_OLD, old_function) !=
           hash_function(reload, ORR_NEW, new_function);
}
