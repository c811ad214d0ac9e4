/* The loader of scene files and templates, behind the model fuzzers' entry points.
 *
 * An input that is a JSON object with "main" holds a whole scene: that is its scene file, "a" and
 * "b" are templates, and "next" is saved over "a" while it runs. Any other input is one file. */
#include "../invariants.h"
#include "../models/readers.h"
#include "../promise.h"
#include "scene/document.h"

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

static bool check_round_trip(const char *name, OrrString text, OrrError *err) {
    const OrrWorld *world = bench.engine->simulation->world;
    OrrDocument *first = parse(name, text, err);
    if (!first)
        return false;
    OrrText saved = {0}, again = {0};
    orr_document_write(world, first->json.root, &saved);
    OrrDocument *second = parse(name, (OrrString){saved.data, saved.length}, err);
    require(second && json_equal(first->json.root, second->json.root), "a save loses nothing",
            saved.data);
    orr_document_write(world, second->json.root, &again);
    require(strcmp(saved.data, again.data) == 0, "saving again changes nothing", again.data);
    orr_text_free(&saved);
    orr_text_free(&again);
    orr_document_destroy(first);
    orr_document_destroy(second);
    return true;
}

static void check_merge(json_t *base, json_t *ours, json_t *theirs) {
    bool has_conflict = false;
    json_t *unchanged = orr_document_merge(base, base, theirs, &has_conflict);
    require(!has_conflict && (unchanged == theirs || json_equal(unchanged, theirs)),
            "merging no edit changes nothing", "");
    json_decref(unchanged);
    json_decref(orr_document_merge(base, ours, theirs, &has_conflict));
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
    OrrString text = {(const char *)data, size};
    if (!bench.engine)
        prepare_bench();
    json_t *input = json_loadb(text.text, size, 0, NULL);
    bool ok = json_object_get(input, "main")
                  ? run_scene(input, err)
                  : check_round_trip(files[0], text, err) + check_round_trip(files[1], text, err);
    json_decref(input);
    return ok;
}

size_t main_file_size(ORR_UNUSED const uint8_t *data, size_t size) {
    return size;
}
