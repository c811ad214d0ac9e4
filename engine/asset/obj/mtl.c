#include "asset/obj/mtl.h"
#include "platform/files.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *const value_names[ORR_MTL_VALUES] = {
    "Ka", "Kd", "Ks", "Ke", "Ns", "Ni", "d", "Tr", "illum", "Pr", "Pm", "Ps", "Pc", "Pcr"};

static const struct {
    const char *keyword;
    int map;
    bool is_blenders; /* Blender puts a map here that others would not. */
} map_names[] = {
    {"map_Kd", ORR_MODEL_MAP_COLOR, false},     {"map_Ks", ORR_MODEL_MAP_SPECULAR_COLOR, false},
    {"map_Ke", ORR_MODEL_MAP_EMISSIVE, false},  {"map_Pr", ORR_MODEL_MAP_ROUGHNESS, false},
    {"map_Pm", ORR_MODEL_MAP_METALLIC, false},  {"map_Ps", ORR_MODEL_MAP_SHEEN_COLOR, false},
    {"norm", ORR_MODEL_MAP_NORMAL, false},      {"map_Kn", ORR_MODEL_MAP_NORMAL, false},
    {"bump", ORR_MODEL_MAP_NORMAL, false},      {"map_bump", ORR_MODEL_MAP_NORMAL, false},
    {"map_d", ORR_MTL_OPACITY_MAP, false},      {"map_Ns", ORR_MODEL_MAP_ROUGHNESS, true},
    {"map_refl", ORR_MODEL_MAP_METALLIC, true}, {"refl", ORR_MODEL_MAP_METALLIC, true},
};

typedef struct Reader {
    OrrObj *obj;
    OrrMtlLibraries read; /* The last of its paths is in hand. */
    OrrMap by_name;       /* By hash, in its own case and in any: an index plus 1. */
    bool lacks_library;
    OrrObjText text;
    bool is_blenders;
    OrrMtl *current; /* NULL while passing over one that is not used. */
} Reader;

static OrrSpan span_of(const char *string) {
    return (OrrSpan){string, string + strlen(string)};
}

static void clear(OrrMtl *material) {
    for (int i = 0; i < ORR_MTL_MAPS; i++)
        free(material->maps[i].file);
    *material = (OrrMtl){0};
}

static void begin_material(Reader *reader, OrrSpan name) {
    uint64_t exact = orr_map_get(&reader->by_name, orr_span_hash(name, false));
    uint64_t found = exact ? exact : orr_map_get(&reader->by_name, orr_span_hash(name, true));
    OrrMtlMatch match = exact ? ORR_MTL_EXACT : ORR_MTL_OTHER_CASE;
    reader->current = NULL;
    if (!found || reader->read.materials[found - 1].match >= match)
        return;
    reader->current = &reader->read.materials[found - 1];
    clear(reader->current);
    reader->current->match = match;
    reader->current->is_blenders = reader->is_blenders;
}

static void read_value(Reader *reader, OrrMtlValue value, OrrSpan rest) {
    OrrSpan after = rest, first = orr_span_word(&after);
    if (orr_span_is(first, "-halo") || orr_span_is(first, "xyz"))
        rest = after;
    float *out = reader->current->values[value];
    int count = orr_span_numbers(&rest, out, 3);
    if (count == 0) {
        orr_model_warn(reader->obj->model, "%s:%u: %s needs a number, not '%.*s'",
                       reader->read.paths.items[reader->read.paths.count - 1], reader->text.line,
                       value_names[value], ORR_SPAN_SHOWN(first));
        return;
    }
    for (int i = 0; i < 3; i++)
        out[i] = fmaxf(out[i < count ? i : 0], 0);
    reader->current->has[value] = true;
}

/* Takes one option off the front. False, taking nothing, at the file's name. */
static bool read_option(OrrSpan *statement, OrrObjMap *map) {
    static const char *const with_a_word[] = {"-blendu",  "-blendv", "-boost", "-cc",
                                              "-imfchan", "-texres", "-type",  "-colorspace"};
    OrrSpan rest = *statement, option = orr_span_word(&rest);
    float ignored[3];
    if (orr_span_is(option, "-o")) {
        orr_span_numbers(&rest, map->offset, 3);
    } else if (orr_span_is(option, "-s")) {
        orr_span_numbers(&rest, map->scale, 3);
    } else if (orr_span_is(option, "-bm")) {
        orr_span_numbers(&rest, &map->bump, 1);
    } else if (orr_span_is(option, "-t") || orr_span_is(option, "-mm")) {
        orr_span_numbers(&rest, ignored, 3);
    } else if (orr_span_is(option, "-clamp")) {
        map->clamps = orr_span_is(orr_span_word(&rest), "on");
    } else {
        size_t i = 0;
        while (i < ORR_COUNT(with_a_word) && !orr_span_is(option, with_a_word[i]))
            i++;
        if (i == ORR_COUNT(with_a_word))
            return false;
        orr_span_word(&rest);
    }
    *statement = rest;
    return true;
}

/* Maya puts options after the name too, so that ends where the rest is all options. */
static OrrSpan take_file_name(OrrSpan rest, OrrObjMap *map) {
    while (read_option(&rest, map)) {
    }
    rest = orr_span_name(rest);
    int tries = 8; /* Each may read the whole line. */
    for (const char *at = rest.at; rest.end - at > 1 && tries > 0; at++) {
        if (at[0] != ' ' || at[1] != '-')
            continue;
        tries--;
        OrrSpan tail = {at + 1, rest.end};
        OrrObjMap with_tail = *map;
        while (read_option(&tail, &with_tail)) {
        }
        if (orr_span_is_empty(tail)) {
            *map = with_tail;
            while (at > rest.at && at[-1] == ' ')
                at--;
            return orr_span_name((OrrSpan){rest.at, at});
        }
    }
    return rest;
}

static void read_map(Reader *reader, OrrObjMap *out, OrrSpan rest) {
    OrrObjMap map = {.library = reader->read.paths.items[reader->read.paths.count - 1],
                     .line = reader->text.line,
                     .scale = {1, 1, 1},
                     .bump = 1};
    OrrSpan name = take_file_name(rest, &map);
    if (orr_span_is_empty(name) || orr_span_is(name, "."))
        return;
    map.file = orr_span_copy(name);
    free(out->file);
    *out = map;
}

static void read_statement(Reader *reader, OrrSpan rest) {
    OrrSpan keyword = orr_span_word(&rest);
    if (orr_span_is(keyword, "newmtl"))
        begin_material(reader, orr_span_name(rest));
    if (!reader->current)
        return;
    for (OrrMtlValue value = 0; value < ORR_MTL_VALUES; value++)
        if (orr_span_is(keyword, value_names[value]))
            read_value(reader, value, rest);
    for (size_t i = 0; i < ORR_COUNT(map_names); i++) {
        OrrObjMap *map = &reader->current->maps[map_names[i].map];
        bool yields = map->file && orr_span_is(keyword, "bump"); /* To a true normal map. */
        if (orr_span_is(keyword, map_names[i].keyword) && !yields &&
            (reader->is_blenders || !map_names[i].is_blenders))
            read_map(reader, map, rest);
    }
}

static bool read_library(Reader *reader, const char *name, OrrError *err) {
    static const char blender[] = "# Blender";
    OrrBytes file = {0};
    char *path = NULL;
    if (!orr_model_find_file(reader->obj->source, "", name, &file, &path, err))
        return false;
    ORR_PUSH(reader->read.paths, path);
    reader->current = NULL;
    bool ok = orr_obj_text_open(&reader->text, file, err);
    OrrSpan all = reader->text.rest;
    reader->is_blenders = file.size && (size_t)(all.end - all.at) >= strlen(blender) &&
                          memcmp(all.at, blender, strlen(blender)) == 0;
    for (OrrSpan statement; ok && orr_obj_text_next(&reader->text, &statement);)
        read_statement(reader, statement);
    orr_obj_text_close(&reader->text);
    orr_bytes_free(&file);
    return ok;
}

static void warn_of_library(Reader *reader, uint32_t line, const char *name, const OrrError *err) {
    reader->lacks_library = true;
    orr_model_warn(reader->obj->model, "%s:%u: material library '%s' is left out: %s",
                   reader->obj->source->name, line, name, err->message);
}

/* The statement may be a list, or one name with spaces. Each name of a list ends in ".mtl". */
static void read_list(Reader *reader, const OrrObjName *list) {
    enum { MAX_NAMES = 16 };
    OrrSpan rest = span_of(list->text);
    for (int names = 0; names < MAX_NAMES && !orr_span_is_empty(rest); names++) {
        OrrSpan name = {rest.at, rest.at};
        for (bool is_whole = false; !is_whole && name.end < rest.end;) {
            name.end++;
            const char *last = name.end - (name.end[-1] == '"');
            is_whole = (*name.end == ' ' || *name.end == '\t') && last - name.at > 4 &&
                       orr_span_is((OrrSpan){last - 4, last}, ".mtl");
        }
        rest.at = name.end + strspn(name.end, " \t");
        char *text = orr_span_copy(orr_span_name(name));
        OrrError err;
        if (!read_library(reader, text, &err))
            warn_of_library(reader, list->line, text, &err);
        free(text);
    }
}

/* When a model and its library are renamed together, the model still has the old name inside. */
static bool read_namesake(Reader *reader) {
    const char *name = orr_path_name(reader->obj->source->name), *dot = strrchr(name, '.');
    OrrText path = {0};
    OrrError ignored;
    orr_text_printf(&path, "%.*s.mtl", (int)(dot ? (size_t)(dot - name) : strlen(name)), name);
    bool found = read_library(reader, path.data, &ignored);
    orr_text_free(&path);
    return found;
}

static void read_libraries(Reader *reader) {
    const OrrObj *obj = reader->obj;
    for (size_t i = 0; i < obj->materials.count; i++)
        for (int any_case = 0; any_case < 2 && obj->materials.items[i].text; any_case++)
            *orr_map_at(&reader->by_name,
                        orr_span_hash(span_of(obj->materials.items[i].text), any_case)) = i + 1;
    if (reader->by_name.count == 0)
        return;
    size_t warnings = obj->model->warnings.count;
    for (size_t i = 0; i < obj->libraries.count; i++)
        read_list(reader, &obj->libraries.items[i]);
    if (reader->read.paths.count == 0) {
        size_t with_complaints = obj->model->warnings.count;
        if (!read_namesake(reader))
            return;
        if (with_complaints > warnings)
            orr_model_warn(obj->model, "'%s' is used instead", reader->read.paths.items[0]);
    }
    for (size_t i = 0; i < obj->materials.count && !reader->lacks_library; i++) {
        const OrrObjName *name = &obj->materials.items[i];
        if (name->text && *name->text && reader->read.materials[i].match == ORR_MTL_NO_MATCH)
            orr_model_warn(obj->model, "%s:%u: no library has the material '%.60s'",
                           obj->source->name, name->line, name->text);
    }
}

OrrMtlLibraries orr_mtl_libraries_read(OrrObj *obj) {
    size_t count = obj->materials.count;
    Reader reader = {.obj = obj,
                     .read = {.materials = orr_alloc(count, sizeof(OrrMtl)), .count = count}};
    read_libraries(&reader);
    orr_map_free(&reader.by_name);
    return reader.read;
}

void orr_mtl_libraries_free(OrrMtlLibraries *libraries) {
    for (size_t i = 0; i < libraries->count; i++)
        clear(&libraries->materials[i]);
    orr_strings_free(&libraries->paths);
    free(libraries->materials);
}
