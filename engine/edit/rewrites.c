#include "edit/rewrites.h"
#include "asset/text/plain_text.h"

#include <stdlib.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

static bool read_file(const char *path, OrrText *out, OrrError *err) {
    OrrBytes bytes;
    if (!orr_file_read(path, ORR_MAX_TEXT_FILE, &bytes, err))
        return ORR_FAIL_IN(err, "cannot read '%s'", path);
    orr_text_add(out, (const char *)bytes.data, bytes.size);
    orr_bytes_free(&bytes);
    return true;
}

/* `raw` gets its bytes. */
static bool check_unchanged(const OrrAsset *source, OrrText *raw, OrrError *err) {
    OrrBytes text = {0};
    bool is_same = read_file(source->path, raw, err) &&
                   orr_plain_text_read((OrrBytes){(uint8_t *)raw->data, raw->length}, &text, err) &&
                   text.size == source->bytes.size &&
                   memcmp(text.data, source->bytes.data, text.size) == 0;
    orr_bytes_free(&text);
    return is_same || ORR_FAIL(err, ORR_ERROR_VALUE,
                               "%s has changed on disk since it was loaded, so nothing was written",
                               source->name);
}

bool orr_patches_begin(OrrPatches *patches, OrrEngine *engine, OrrError *err) {
    OrrAssets *assets = engine->simulation->assets;
    const char *folder = engine->simulation->roots.scene.text;
    size_t length = strlen(folder);
    bool ok = true;
    *patches = (OrrPatches){.engine = engine};
    for (OrrAssetCursor at = {0}; ok && orr_assets_next(assets, &at);) {
        if (!at.asset->is_script || at.asset->is_generated || !at.asset->bytes.size ||
            (length > 1 &&
             (strncmp(at.asset->path, folder, length) != 0 || at.asset->path[length] != '/')))
            continue;
        OrrText raw = {0};
        ok = check_unchanged(at.asset, &raw, err);
        orr_text_free(&raw);
        orr_asset_retain(at.asset);
        ORR_PUSH(
            patches->scripts,
            (OrrPatchedScript){at.id, at.asset,
                               orr_script_literals((OrrString){(const char *)at.asset->bytes.data,
                                                               at.asset->bytes.size})});
    }
    return ok;
}

void orr_patches_cut(OrrPatches *patches, size_t count) {
    while (patches->list.count > count)
        free(patches->list.items[--patches->list.count].text);
}

void orr_patches_free(OrrPatches *patches) {
    orr_patches_cut(patches, 0);
    for (size_t i = 0; i < patches->scripts.count; i++) {
        orr_asset_release(patches->scripts.items[i].source);
        free(patches->scripts.items[i].literals.items);
    }
    free(patches->scripts.items);
    free(patches->list.items);
}

void orr_patches_add_text(OrrPatches *patches, size_t script, size_t literal, const char *text) {
    const OrrPatchedScript *file = &patches->scripts.items[script];
    char quote =
        (char)file->source->bytes.data[ORR_MAX(file->literals.items[literal].start, 1) - 1];
    bool is_string = file->literals.items[literal].kind == ORR_LITERAL_STRING;
    OrrText escaped = {0};
    for (orr_text_put(&escaped, ""); *text; text++) {
        if (is_string && (unsigned char)*text < ' ')
            orr_text_printf(&escaped, "\\%03d", *text);
        else
            orr_text_printf(&escaped, "%s%c",
                            is_string && (*text == quote || *text == '\\') ? "\\" : "", *text);
    }
    ORR_PUSH(patches->list, (OrrPatch){script, literal, escaped.data});
}

void orr_patches_add_number(OrrPatches *patches, size_t script, size_t literal, double number,
                            bool is_float) {
    const OrrPatchedScript *file = &patches->scripts.items[script];
    const OrrSourceLiteral *old = &file->literals.items[literal];
    const char *start = (const char *)file->source->bytes.data + old->start;
    OrrText text = {0};
    orr_text_put(&text,
                 number < 0 && old->start && start[-1] == '-' ? " " : ""); /* Or it is a comment. */
    orr_text_number(&text, number + 0.0, is_float);
    if (memchr(start, '.', old->length) && !strpbrk(text.data, ".e"))
        orr_text_put(&text, ".0");
    ORR_PUSH(patches->list, (OrrPatch){script, literal, text.data});
}

const char *orr_patches_find(const OrrPatches *patches, size_t script, size_t literal) {
    for (size_t i = patches->list.count; i-- > 0;)
        if (patches->list.items[i].script == script && patches->list.items[i].literal == literal)
            return patches->list.items[i].text;
    return NULL;
}

/* Steps over so many bytes of the text, in which "\r\n" is one. */
static const char *advance(const char *at, size_t count) {
    while (count--)
        at += at[0] == '\r' && at[1] == '\n' ? 2 : 1;
    return at;
}

/* `raw` is the script, with or without a byte order mark and with any line ends. */
static void write_patched(const OrrPatches *patches, size_t script, OrrString raw, OrrText *out) {
    const OrrSourceLiterals *literals = &patches->scripts.items[script].literals;
    const char *copied = raw.text, *at = raw.text;
    at += strncmp(at, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0 ? strlen(BYTE_ORDER_MARK) : 0;
    for (size_t i = 0, place = 0; i < literals->count; i++) {
        const OrrSourceLiteral *literal = &literals->items[i];
        const char *text = orr_patches_find(patches, script, i);
        if (!text)
            continue;
        at = advance(at, literal->start - place);
        orr_text_add(out, copied, (size_t)(at - copied));
        orr_text_put(out, text);
        copied = at = advance(at, literal->length);
        place = literal->start + literal->length;
    }
    orr_text_add(out, copied, (size_t)(raw.text + raw.length - copied));
}

bool orr_patches_are_in(const OrrPatches *patches, size_t script) {
    for (size_t i = 0; i < patches->list.count; i++)
        if (patches->list.items[i].script == script)
            return true;
    return false;
}

bool orr_patches_try(const OrrPatches *patches) {
    OrrDrafts *drafts = &patches->engine->simulation->drafts;
    bool ok = true;
    for (size_t i = 0; ok && i < patches->scripts.count; i++) {
        const OrrPatchedScript *script = &patches->scripts.items[i];
        OrrText text = {0};
        if (!orr_patches_are_in(patches, i))
            continue;
        write_patched(
            patches, i,
            (OrrString){(const char *)script->source->bytes.data, script->source->bytes.size},
            &text);
        orr_drafts_set(drafts, script->source->path, text.data);
        ok = orr_engine_try_draft(patches->engine, script->file);
        orr_drafts_set(drafts, script->source->path, NULL);
        orr_text_free(&text);
    }
    return ok;
}

void orr_rewrite_free(OrrRewrite *rewrite) {
    if (!rewrite)
        return;
    free(rewrite->path);
    orr_text_free(&rewrite->before);
    orr_text_free(&rewrite->after);
    free(rewrite);
}

static bool save(OrrEngine *engine, const char *path, const OrrText *text, OrrError *err) {
    bool ok = orr_file_save(path, text->data, text->length, err);
    if (ok && engine->watch)
        orr_watch_expect(engine->watch, path);
    return ok;
}

/* Writes the file and takes it into the scene, or else leaves both as they were. */
static bool replace(OrrEngine *engine, const char *path, const OrrText *from, const OrrText *to,
                    OrrError *err) {
    OrrAssetId file = orr_assets_find_text(engine->simulation->assets, path);
    if (!save(engine, path, to, err))
        return false;
    orr_edits_unpin_overrides(engine);
    orr_edits_hold_running(engine);
    bool ok = !file || orr_engine_apply_draft(engine, file, err);
    orr_edits_restore_running(engine);
    if (!ok)
        save(engine, path, from, &(OrrError){0});
    return ok;
}

bool orr_rewrite_replay(OrrEngine *engine, const OrrRewrite *rewrite, bool is_redo, bool *is_stale,
                        OrrError *err) {
    const OrrText *from = is_redo ? &rewrite->before : &rewrite->after;
    OrrText disk = {0};
    *is_stale = !read_file(rewrite->path, &disk, err) || disk.length != from->length ||
                memcmp(disk.data, from->data, disk.length) != 0;
    orr_text_free(&disk);
    return *is_stale ||
           replace(engine, rewrite->path, from, is_redo ? &rewrite->after : &rewrite->before, err);
}

bool orr_patches_save(const OrrPatches *patches, const char *label, OrrError *err) {
    OrrEngine *engine = patches->engine;
    ORR_ARRAY(OrrRewrite *) rewrites = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < patches->scripts.count; i++) {
        const OrrAsset *source = patches->scripts.items[i].source;
        if (!orr_patches_are_in(patches, i))
            continue;
        OrrRewrite *rewrite = orr_alloc(1, sizeof *rewrite);
        ORR_PUSH(rewrites, rewrite);
        rewrite->path = orr_strdup(source->path);
        if ((ok = check_unchanged(source, &rewrite->before, err)))
            write_patched(patches, i, (OrrString){rewrite->before.data, rewrite->before.length},
                          &rewrite->after);
    }
    size_t done = 0;
    while (ok && done < rewrites.count &&
           (ok = replace(engine, rewrites.items[done]->path, &rewrites.items[done]->before,
                         &rewrites.items[done]->after, err)))
        done++;
    while (!ok && done-- > 0)
        orr_rewrite_replay(engine, rewrites.items[done], false, &(bool){0}, &(OrrError){0});
    for (size_t i = 0; i < rewrites.count; i++) {
        rewrites.items[i]->mark = orr_edits_mark(engine) + 1;
        if (ok)
            orr_edits_record(engine,
                             (OrrEditStep){orr_strdup(label), .rewrite = rewrites.items[i]});
        else
            orr_rewrite_free(rewrites.items[i]);
    }
    free(rewrites.items);
    return ok;
}
