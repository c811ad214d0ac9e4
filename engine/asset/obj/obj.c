/* Reads the statements of an OBJ file. */
#include "asset/obj/obj.h"
#include "asset/obj/parts.h"
#include "core/hash.h"

#include <stdlib.h>

enum { MAX_LIBRARIES = 1000, MAX_MATERIALS = 65536, MAX_FACE_CORNERS = 1000000 };

/* The name that a statement gave. What it names is made only when an element needs it. */
typedef struct Choice {
    char *name;
    uint64_t hash;
    uint32_t line;
} Choice;

typedef struct Parser {
    OrrObj obj;
    OrrObjText text;
    Choice object, group, material;
    uint32_t smoothing;
    OrrMap nodes, materials, parts; /* By hash: an index plus 1. */
    OrrMap libraries, unknown;      /* By hash: whether it has been met. */
    OrrMap lost;                    /* The positions that are not numbers. */
    uint32_t short_face_line;       /* Of the first face with fewer than three corners. */
} Parser;

static const char *const list_names[ORR_OBJ_LISTS] = {"vertex", "texture coordinate", "normal"};

static bool refuse_number(OrrSpan word, OrrError *err) {
    return ORR_FAIL(err, ORR_ERROR_FORMAT, "'%.*s' is not a finite number", ORR_SPAN_SHOWN(word));
}

static bool add_vector(Parser *parser, OrrObjList list, OrrObjVector vector, OrrError *err) {
    if (!orr_model_spend(parser->obj.source, 1, sizeof vector, err))
        return false;
    ORR_PUSH(parser->obj.lists[list], vector);
    return true;
}

/* How C libraries print what an exporter gets from a face with no area. */
static bool is_not_a_number(OrrSpan word, OrrSpan rest) {
    word.at += word.at < word.end && *word.at == '-';
    word.end = word.end - word.at > 3 ? word.at + 3 : word.end;
    return orr_span_is(word, "nan") || orr_span_is(word, "inf") ||
           (orr_span_is(word, "1.") && !orr_span_is_empty(rest) && *rest.at == '#');
}

/* x y z, then a weight that only curves use, or a colour. Programs disagree about a seventh. */
static bool read_position(Parser *parser, OrrSpan rest, OrrError *err) {
    OrrObj *obj = &parser->obj;
    float v[6];
    int count = orr_span_numbers(&rest, v, ORR_COUNT(v));
    OrrSpan extra = orr_span_word(&rest);
    if (count < 3 && is_not_a_number(extra, rest)) {
        *orr_map_at(&parser->lost, obj->lists[ORR_OBJ_POSITION].count) = 1;
        orr_model_note_flaw(obj->model,
                            "%s:%u: a position is not a finite number, so its faces are left out",
                            obj->source->name, parser->text.line);
        return add_vector(parser, ORR_OBJ_POSITION, (OrrObjVector){0}, err);
    }
    if (count < 3 && !orr_span_is_empty(extra))
        return refuse_number(extra, err);
    if (count < 3)
        return ORR_FAIL(err, ORR_ERROR_FORMAT, "a vertex needs 3 numbers, and this has %d", count);
    if (count >= 6) {
        size_t before = obj->lists[ORR_OBJ_POSITION].count;
        if (!orr_model_spend(obj->source, before + 1 - obj->colors.count, sizeof(float[4]), err))
            return false;
        while (obj->colors.count < before)
            ORR_PUSH(obj->colors, (OrrObjVector){0});
        ORR_PUSH(obj->colors, (OrrObjVector){{v[3], v[4], v[5], 1}});
    }
    return add_vector(parser, ORR_OBJ_POSITION, (OrrObjVector){{v[0], v[1], v[2]}}, err);
}

/* A UV or a normal. One that is not a number becomes zero, and a zero normal is made anew. */
static bool read_attribute(Parser *parser, OrrObjList list, OrrSpan rest, OrrError *err) {
    OrrObjVector vector = {0};
    int least = list == ORR_OBJ_UV ? 1 : 3, most = list == ORR_OBJ_UV ? 2 : 3;
    for (int i = 0; i < most; i++) {
        OrrSpan word = orr_span_word(&rest);
        if (is_not_a_number(word, rest))
            return add_vector(parser, list, (OrrObjVector){0}, err);
        if (orr_span_is_empty(word) && i < least)
            return ORR_FAIL(err, ORR_ERROR_FORMAT, "a %s has too few numbers", list_names[list]);
        if (!orr_span_is_empty(word) && !orr_span_number(word, &vector.values[i]))
            return refuse_number(word, err);
    }
    if (list == ORR_OBJ_NORMAL)
        orr_normalize(vector.values, 3);
    return add_vector(parser, list, vector, err);
}

/* v, v/vt, v//vn or v/vt/vn. Indices that count forwards are checked once the file is read. */
static bool read_corner(const OrrObj *obj, OrrSpan word, OrrObjCorner *corner, OrrError *err) {
    const char *at = word.at;
    for (int list = 0; list < ORR_OBJ_LISTS; list++) {
        bool is_relative = at < word.end && *at == '-';
        uint64_t number = 0;
        for (at += at < word.end && (*at == '-' || *at == '+');
             at < word.end && *at >= '0' && *at <= '9'; at++)
            number = ORR_MIN(number * 10 + (uint64_t)(*at - '0'), UINT32_MAX);
        if (at < word.end && (*at++ != '/' || list == ORR_OBJ_NORMAL))
            return ORR_FAIL(err, ORR_ERROR_FORMAT, "'%.*s' is not a corner such as 1, 1/2 or 1/2/3",
                            ORR_SPAN_SHOWN(word));
        size_t count = obj->lists[list].count;
        if (number == 0 && list == ORR_OBJ_POSITION)
            return ORR_FAIL(err, ORR_ERROR_FORMAT, "'%.*s' names no vertex: they count from 1",
                            ORR_SPAN_SHOWN(word));
        if (number == UINT32_MAX || (is_relative && number > count))
            return ORR_FAIL(err, ORR_ERROR_FORMAT, "'%.*s' names no %s: there are %zu so far",
                            ORR_SPAN_SHOWN(word), list_names[list], count);
        corner->indices[list] = (uint32_t)(is_relative && number ? count - number : number - 1);
    }
    return true;
}

static uint32_t node_for(Parser *parser, uint32_t parent, const Choice *choice) {
    OrrModel *model = parser->obj.model;
    uint64_t *known = orr_map_at(&parser->nodes, orr_hash_mix(choice->hash, parent));
    if (!*known) {
        OrrModelNode node = orr_model_default_node();
        node.name = choice->name ? orr_strdup(choice->name) : NULL;
        node.parent = parent;
        ORR_PUSH(model->nodes, node);
        *known = model->nodes.count;
    }
    return (uint32_t)*known - 1;
}

/* A group is a child of its object, unless it only repeats the object's name. */
static uint32_t current_node(Parser *parser) {
    const Choice *object = &parser->object, *group = &parser->group;
    uint32_t node = node_for(parser, ORR_MODEL_NONE, object->name ? object : group);
    return object->name && group->name && group->hash != object->hash
               ? node_for(parser, node, group)
               : node;
}

static uint32_t current_material(Parser *parser) {
    const Choice *choice = &parser->material;
    uint64_t *known = orr_map_at(&parser->materials, choice->hash);
    if (!*known) {
        ORR_PUSH(parser->obj.materials,
                 (OrrObjName){choice->name ? orr_strdup(choice->name) : NULL, choice->line});
        *known = parser->obj.materials.count;
    }
    return (uint32_t)*known - 1;
}

/* Makes an element of the corners from `first` on. */
static bool add_element(Parser *parser, OrrDrawMode mode, size_t first, OrrError *err) {
    OrrObj *obj = &parser->obj;
    uint32_t index = (uint32_t)obj->elements.count;
    uint32_t smoothing = mode == ORR_DRAW_TRIANGLES ? parser->smoothing : 0;
    OrrObjPart part = {current_node(parser), current_material(parser), mode, index, index};
    uint64_t *known =
        orr_map_at(&parser->parts, (uint64_t)part.node << 32 | (uint64_t)part.material << 2 | mode);
    if (*known) {
        uint32_t *last = &obj->parts.items[*known - 1].last_element;
        obj->elements.items[*last].next = index;
        *last = index;
    } else {
        ORR_PUSH(obj->parts, part);
        *known = obj->parts.count;
    }
    ORR_PUSH(obj->elements, (OrrObjElement){(uint32_t)first, (uint32_t)(obj->corners.count - first),
                                            parser->text.line, smoothing, ORR_MODEL_NONE});
    if (obj->materials.count > MAX_MATERIALS)
        return ORR_FAIL(err, ORR_ERROR_LIMIT, "the model is over the limit of %d materials",
                        MAX_MATERIALS);
    if (obj->parts.count + obj->model->nodes.count > ORR_MAX_MODEL_ENTITIES)
        return ORR_FAIL(err, ORR_ERROR_LIMIT, "the model is over the limit of %d entities",
                        ORR_MAX_MODEL_ENTITIES);
    return orr_model_spend(obj->source, 1, sizeof(OrrObjElement), err);
}

static bool has_same_form(const OrrObjCorner *a, const OrrObjCorner *b) {
    for (int list = 0; list < ORR_OBJ_LISTS; list++)
        if ((a->indices[list] == ORR_MODEL_NONE) != (b->indices[list] == ORR_MODEL_NONE))
            return false;
    return true;
}

static bool read_element(Parser *parser, OrrDrawMode mode, OrrSpan rest, OrrError *err) {
    OrrObj *obj = &parser->obj;
    size_t first = obj->corners.count;
    bool is_lost = false;
    for (OrrSpan word; !orr_span_is_empty(word = orr_span_word(&rest));) {
        OrrObjCorner corner;
        if (!read_corner(obj, word, &corner, err) ||
            !orr_model_spend(obj->source, 1, sizeof corner, err))
            return false;
        ORR_PUSH(obj->corners, corner);
        is_lost |=
            parser->lost.count && orr_map_get(&parser->lost, corner.indices[ORR_OBJ_POSITION]);
    }
    size_t count = obj->corners.count - first;
    if (mode == ORR_DRAW_TRIANGLES && count > MAX_FACE_CORNERS)
        return ORR_FAIL(err, ORR_ERROR_LIMIT, "the face is over the limit of %d corners",
                        MAX_FACE_CORNERS);
    bool is_short = count < (mode == ORR_DRAW_TRIANGLES ? 3U : mode == ORR_DRAW_LINES ? 2U : 1U);
    if (parser->text.is_unended &&
        (is_short ||
         !has_same_form(&obj->corners.items[first], &obj->corners.items[first + count - 1])))
        return ORR_FAIL(err, ORR_ERROR_FORMAT, "the file is cut off");
    if (!is_short && !is_lost)
        return add_element(parser, mode, first, err);
    if (is_short && mode == ORR_DRAW_TRIANGLES && !parser->short_face_line)
        parser->short_face_line = parser->text.line;
    obj->corners.count = first;
    return true;
}

static void choose(Parser *parser, Choice *choice, OrrSpan name, bool is_named) {
    free(choice->name);
    *choice = is_named
                  ? (Choice){orr_span_copy(name), orr_span_hash(name, false) | 1, parser->text.line}
                  : (Choice){0};
}

static bool is_new(OrrMap *met, OrrSpan name) {
    return (*orr_map_at(met, orr_span_hash(name, false)))++ == 0;
}

static bool read_library(Parser *parser, OrrSpan name, OrrError *err) {
    if (!orr_span_is_empty(name) && is_new(&parser->libraries, name))
        ORR_PUSH(parser->obj.libraries, (OrrObjName){orr_span_copy(name), parser->text.line});
    return parser->obj.libraries.count <= MAX_LIBRARIES ||
           ORR_FAIL(err, ORR_ERROR_LIMIT, "the model is over the limit of %d material libraries",
                    MAX_LIBRARIES);
}

static void pass_over(Parser *parser, OrrSpan keyword) {
    enum { MAX_REPORTED = 4 };
    /* These hold no geometry: they describe curves, cameras, or how some program should draw. */
    static const char *const harmless[] = {
        "vp",         "cstype",    "deg",   "bmat",  "step",     "parm",     "trim",
        "hole",       "scrv",      "sp",    "end",   "con",      "mg",       "lod",
        "shadow_obj", "trace_obj", "ctech", "stech", "c_interp", "d_interp", "usemap",
        "maplib",     "bevel",     "c",     "e",     ""};
    for (size_t i = 0; i < ORR_COUNT(harmless); i++)
        if (orr_span_is(keyword, harmless[i]))
            return;
    if (parser->unknown.count < MAX_REPORTED && is_new(&parser->unknown, keyword))
        orr_model_warn(parser->obj.model, "%s:%u: '%.*s' is not supported, and is left out",
                       parser->obj.source->name, parser->text.line, ORR_SPAN_SHOWN(keyword));
}

static bool read_statement(Parser *parser, OrrSpan rest, OrrError *err) {
    OrrSpan keyword = orr_span_word(&rest);
    if (orr_span_is(keyword, "v"))
        return read_position(parser, rest, err);
    if (orr_span_is(keyword, "f") || orr_span_is(keyword, "fo"))
        return read_element(parser, ORR_DRAW_TRIANGLES, rest, err);
    if (orr_span_is(keyword, "vt"))
        return read_attribute(parser, ORR_OBJ_UV, rest, err);
    if (orr_span_is(keyword, "vn"))
        return read_attribute(parser, ORR_OBJ_NORMAL, rest, err);
    if (orr_span_is(keyword, "l"))
        return read_element(parser, ORR_DRAW_LINES, rest, err);
    if (orr_span_is(keyword, "p"))
        return read_element(parser, ORR_DRAW_POINTS, rest, err);

    OrrSpan name = orr_span_name(rest);
    bool is_named = !orr_span_is_empty(name);
    if (orr_span_is(keyword, "mtllib"))
        return read_library(parser, name, err);
    if (orr_span_is(keyword, "s")) {
        bool is_off = !is_named || orr_span_is(name, "off") || orr_span_is(name, "0");
        parser->smoothing = is_off ? 0 : (uint32_t)orr_span_hash(name, true) | 1;
    } else if (orr_span_is(keyword, "usemtl")) {
        choose(parser, &parser->material, name, !orr_span_is(name, "(null)"));
    } else if (orr_span_is(keyword, "g")) {
        choose(parser, &parser->group, name, is_named && !orr_span_is(name, "default"));
    } else if (orr_span_is(keyword, "o")) {
        choose(parser, &parser->object, name, is_named);
        choose(parser, &parser->group, name, false);
    } else {
        pass_over(parser, keyword);
    }
    return true;
}

static bool at_line(const OrrObj *obj, uint32_t line, OrrError *err) {
    return ORR_FAIL_IN(err, "%s:%u", obj->source->name, line);
}

/* Some exporters number the UVs or the normals of a file that has none. */
static bool check_indices(OrrObj *obj, const OrrObjElement *element, OrrError *err) {
    for (uint32_t i = 0; i < element->corner_count; i++) {
        for (int list = 0; list < ORR_OBJ_LISTS; list++) {
            uint32_t *index = &obj->corners.items[element->first_corner + i].indices[list];
            size_t count = obj->lists[list].count;
            if (*index == ORR_MODEL_NONE || *index < count)
                continue;
            orr_error_set(err, ORR_ERROR_FORMAT, "there is no %s %u: the file has %zu",
                          list_names[list], *index + 1, count);
            if (list == ORR_OBJ_POSITION)
                return false;
            if (count)
                orr_model_note_flaw(obj->model, "%s:%u: %s", obj->source->name, element->line,
                                    err->message);
            *index = ORR_MODEL_NONE;
        }
    }
    return true;
}

/* Scanners write a cloud of points as vertices alone. */
static bool add_cloud(Parser *parser, OrrError *err) {
    OrrObj *obj = &parser->obj;
    size_t count = obj->lists[ORR_OBJ_POSITION].count;
    if (count && count == parser->lost.count)
        return ORR_FAIL(err, ORR_ERROR_FORMAT, "%s", obj->model->first_flaw);
    if (count == 0)
        return ORR_FAIL(err, ORR_ERROR_FORMAT, "it has no vertices: is it an OBJ file?");
    if (parser->text.is_unended || obj->libraries.count || obj->lists[ORR_OBJ_UV].count)
        return ORR_FAIL(err, ORR_ERROR_FORMAT, "it ends before any face: is it cut off?");
    if (!orr_model_spend(obj->source, count, sizeof(OrrObjCorner), err))
        return false;
    bool has_normals = obj->lists[ORR_OBJ_NORMAL].count == count;
    for (uint32_t i = 0; i < count; i++)
        if (!orr_map_get(&parser->lost, i))
            ORR_PUSH(obj->corners,
                     (OrrObjCorner){{i, ORR_MODEL_NONE, has_normals ? i : ORR_MODEL_NONE}});
    orr_model_warn(obj->model, "it has no faces, so its vertices are shown as points");
    return add_element(parser, ORR_DRAW_POINTS, 0, err);
}

static bool parse(Parser *parser, OrrError *err) {
    OrrObj *obj = &parser->obj;
    if (!orr_obj_text_open(&parser->text, obj->source->bytes, err))
        return false;
    for (OrrSpan statement; orr_obj_text_next(&parser->text, &statement);)
        if (!read_statement(parser, statement, err))
            return at_line(obj, parser->text.line, err);
    if (parser->short_face_line && obj->elements.count == 0) {
        orr_error_set(err, ORR_ERROR_FORMAT, "a face needs 3 corners");
        return at_line(obj, parser->short_face_line, err);
    }
    if (parser->short_face_line)
        orr_model_warn(obj->model, "%s:%u: faces with fewer than 3 corners are left out",
                       obj->source->name, parser->short_face_line);
    for (size_t i = 0; i < obj->elements.count; i++)
        if (!check_indices(obj, &obj->elements.items[i], err))
            return at_line(obj, obj->elements.items[i].line, err);
    return obj->elements.count > 0 || add_cloud(parser, err);
}

/* What was paid for and is no part of the model. */
static size_t scratch_size(const OrrObj *obj) {
    size_t vectors = obj->colors.count;
    for (int list = 0; list < ORR_OBJ_LISTS; list++)
        vectors += obj->lists[list].count;
    return vectors * sizeof(OrrObjVector) + obj->corners.count * sizeof(OrrObjCorner) +
           obj->elements.count * sizeof(OrrObjElement);
}

static void free_parser(Parser *parser) {
    OrrObj *obj = &parser->obj;
    for (size_t i = 0; i < obj->materials.count; i++)
        free(obj->materials.items[i].text);
    for (size_t i = 0; i < obj->libraries.count; i++)
        free(obj->libraries.items[i].text);
    for (int list = 0; list < ORR_OBJ_LISTS; list++)
        free(obj->lists[list].items);
    void *blocks[] = {obj->colors.items,   obj->corners.items,   obj->elements.items,
                      obj->parts.items,    obj->materials.items, obj->libraries.items,
                      parser->object.name, parser->group.name,   parser->material.name};
    for (size_t i = 0; i < ORR_COUNT(blocks); i++)
        free(blocks[i]);
    OrrMap *maps[] = {&obj->images,       &parser->nodes,   &parser->materials, &parser->parts,
                      &parser->libraries, &parser->unknown, &parser->lost};
    for (size_t i = 0; i < ORR_COUNT(maps); i++)
        orr_map_free(maps[i]);
    orr_obj_text_close(&parser->text);
}

bool orr_obj_read(OrrModelSource *source, OrrModel *model, OrrError *err) {
    Parser parser = {.obj = {.source = source, .model = model}};
    bool ok = parse(&parser, err) && orr_obj_make_meshes(&parser.obj, err) &&
              orr_obj_make_materials(&parser.obj, err);
    model->scene_node_count = (uint32_t)model->nodes.count;
    source->room += ok ? scratch_size(&parser.obj) : 0;
    free_parser(&parser);
    return ok;
}
