/* The loader of scene files and templates, behind the model fuzzers' entry points.
 *
 * An input that is a JSON object with "main" holds a whole scene: that is its scene file, "a" and
 * "b" are templates, and "next" is saved over "a" while it runs. Any other input is one file. */
#include "../invariants.h"
#include "../models/readers.h"
#include "../promise.h"
#include "scene/document/tree.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *const files[] = {"main.scene.json", "a.template.json", "b.template.json",
                                    "main.lua", "typed.lua"};
static const char main_script[] = "for _ = 1, 2 do CreateCube() end\n"
                                  "AttachScript(CreateCube('made'), 'typed.lua')\n"
                                  "pcall(Spawn, 'a', 'early')\n"
                                  "function Update() pcall(Spawn, 'a') end\n";
static const char typed_script[] =
    "Properties = { size = { default = 1, min = 0, max = 9 }, on = true, word = 'x',\n"
    "  at = Vec3(1, 2, 3), tint = { type = 'color', default = '#ff0000' },\n"
    "  other = { type = 'entity' }, mood = { default = 'calm', choices = { 'calm', 'wild' } } }\n"
    "function Init(self) self.twice = self.size * 2 end\n";

/* An engine takes longer to make than an input to run, and libFuzzer passes no state. */
static struct {
    char folder[32];
    OrrEngine *engine;
} bench; /* NOLINT(cppcoreguidelines-avoid-non-const-global-variables) */

static OrrPath path_of(const char *name) {
    OrrPath path;
    orr_path_join(&path, bench.folder, name);
    return path;
}

static void put(const char *name, const char *text) {
    OrrError err = {0};
    require(orr_file_write(path_of(name).text, text, strlen(text), &err), "a file", err.message);
}

static void clear_bench(void) {
    orr_engine_destroy(bench.engine);
    for (size_t i = 0; i < ORR_COUNT(files); i++)
        remove(path_of(files[i]).text);
    rmdir(bench.folder);
}

static void prepare_bench(void) {
    OrrError err = {0};
    snprintf(bench.folder, sizeof bench.folder, "/tmp/orrery-fuzz-XXXXXX");
    require(mkdtemp(bench.folder), "a folder", "");
    put("main.lua", main_script);
    put("typed.lua", typed_script);
    bench.engine = orr_engine_create(
        &(OrrEngineDesc){.log = orr_log_silent, .time_limit_ms = 100, .memory_limit_mb = 32}, &err);
    require(bench.engine && orr_engine_load(bench.engine, bench.folder, &err), "an engine",
            err.message);
    atexit(clear_bench);
}

static OrrDocument *parse(const char *name, OrrString text, OrrError *err) {
    OrrDocument *document =
        orr_document_create(bench.engine->simulation->world, name, name, text, err);
    require(document || (strstr(err->message, name) == err->message &&
                         strtol(err->message + strlen(name) + 1, NULL, 10) > 0),
            "an error starts with the file and the line", document ? "" : err->message);
    return document;
}

static void write_document(const OrrDocument *document, OrrText *out) {
    OrrJsonComments *comments = orr_document_comments(document, document->json.root);
    orr_document_write(bench.engine->simulation->world, document->json.root, comments, out);
    orr_json_comments_free(comments);
}

static size_t count_comments(const char *at) {
    size_t count = 0;
    while (*at) {
        count += *at == '/';
        at = *at == '/' ? orr_json_comment_end(at) : *at == '"' ? orr_json_string_end(at) : at + 1;
    }
    return count;
}

static bool check_round_trip(const char *name, OrrString text, OrrError *err) {
    OrrDocument *first = parse(name, text, err);
    if (!first)
        return false;
    OrrText saved = {0}, again = {0};
    write_document(first, &saved);
    OrrDocument *second = parse(name, (OrrString){saved.data, saved.length}, err);
    require(second && json_equal(first->json.root, second->json.root), "a save loses nothing",
            saved.data);
    require(count_comments(text.text) == count_comments(saved.data), "a save keeps the comments",
            saved.data);
    write_document(second, &again);
    require(strcmp(saved.data, again.data) == 0, "saving again changes nothing", again.data);
    orr_text_free(&saved);
    orr_text_free(&again);
    orr_document_destroy(first);
    orr_document_destroy(second);
    return true;
}

/* Returns the result, and whether there was no conflict. */
static json_t *merge(json_t *const sides[3], bool *is_clean) {
    OrrDocumentTree trees[3];
    uint32_t last_id = 0;
    for (size_t i = 0; i < ORR_COUNT(trees); i++) {
        json_t *root = json_deep_copy(sides[i]);
        trees[i] = orr_tree_create(root, json_object_get(sides[0], "entities"), NULL);
        if (i)
            orr_tree_match(&trees[0], &trees[i]);
        OrrNodeIds ids = orr_tree_ids(&trees[i], &last_id);
        orr_tree_set_ids(&trees[i], &ids);
        free(ids.items);
        json_decref(root);
    }
    *is_clean = orr_tree_merge(&trees[0], &trees[1], &trees[2], &(OrrMap){0});
    json_t *merged = json_incref(trees[2].nodes.items[0].json);
    for (size_t i = 0; i < ORR_COUNT(trees); i++)
        orr_tree_free(&trees[i]);
    return merged;
}

static bool is_document(const char *name, json_t *json) {
    char *text = json_dumps(json, 0);
    OrrDocument *document =
        text ? parse(name, orr_string_value(text).string, &(OrrError){0}) : NULL;
    bool is_so = document;
    orr_document_destroy(document);
    free(text);
    return is_so;
}

static void check_merge(json_t *base, json_t *ours, json_t *theirs) {
    const char *name = files[json_object_get(base, "entities") ? 0 : 1];
    bool is_clean;
    if (!is_document(name, base) || !is_document(name, ours) || !is_document(name, theirs))
        return;
    json_t *merged = merge((json_t *[]){base, base, theirs}, &is_clean);
    require(is_clean && json_equal(merged, theirs), "merging no edit changes nothing", "");
    json_decref(merged);
    merged = merge((json_t *[]){base, ours, theirs}, &is_clean);
    require(is_document(name, merged), "a merge is a sound document", "");
    json_decref(merged);
}

static void put_json(const char *name, json_t *json) {
    char *text = json_dumps(json, JSON_INDENT(1) | JSON_ENCODE_ANY);
    put(name, text ? text : "");
    check_round_trip(name, orr_string_value(text ? text : "").string, &(OrrError){0});
    free(text);
}

static void check_engine(void) {
    OrrError err = {0};
    require(check_invariants(bench.engine, &err), "the engine stays sound", err.message);
}

static bool run_scene(json_t *input, OrrError *err) {
    json_t *a = json_object_get(input, "a"), *b = json_object_get(input, "b");
    json_t *next = json_object_get(input, "next");
    check_merge(json_object_get(input, "main"), a, next);
    check_merge(a, next, b);
    put_json(files[0], json_object_get(input, "main"));
    put_json(files[1], a);
    put_json(files[2], b);
    bool ok = orr_engine_restart(bench.engine, true);
    if (ok && next) {
        orr_engine_step(bench.engine, 0.1, err);
        check_engine();
        put_json(files[1], next);
        ok = orr_engine_apply_files(bench.engine, false);
    }
    check_engine();
    *err = bench.engine->refusal;
    return ok;
}

bool read_input(ORR_UNUSED const char *format, const uint8_t *data, size_t size, OrrError *err) {
    OrrBytes copy = orr_bytes_copy((OrrBytes){(uint8_t *)data, size});
    OrrString text = {(const char *)copy.data, size};
    if (!bench.engine)
        prepare_bench();
    json_t *input = json_loadb(text.text, size, 0, NULL);
    bool ok = json_object_get(input, "main")
                  ? run_scene(input, err)
                  : check_round_trip(files[0], text, err) + check_round_trip(files[1], text, err);
    json_decref(input);
    orr_bytes_free(&copy);
    return ok;
}

size_t main_file_size(ORR_UNUSED const uint8_t *data, size_t size) {
    return size;
}
