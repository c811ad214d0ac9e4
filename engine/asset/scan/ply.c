/* Makes a mesh, lines or a cloud of points of a PLY file's elements. */
#include "asset/mesh/polygon.h"
#include "asset/scan/ply_file.h"
#include "asset/scan/scan.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MOST_CUTTING_STEPS 200000000
#define HARMONIC_0 0.28209479F /* A Gaussian splat's colour is 0.5, plus this times its f_dc. */

/* What a property is for. The last two are lists. */
typedef enum Role {
    X,
    Y,
    Z,
    NX,
    NY,
    NZ,
    RED,
    GREEN,
    BLUE,
    ALPHA,
    U,
    V,
    DC0,
    DC1,
    DC2,
    END0,
    END1,
    INDICES,
    CORNER_UVS,
    UNUSED
} Role;

typedef struct Row {
    double values[INDICES];
    ORR_ARRAY(double) lists[2];
} Row;

typedef ORR_ARRAY(uint32_t) Indices;

typedef struct Builder {
    OrrModelSource *source;
    OrrModel *model;
    OrrError *err;
    OrrPlyFile file;
    Role roles[ORR_PLY_MOST_PROPERTIES]; /* Of the element that is being read. */
    OrrPlyType types[UNUSED + 1];        /* By role. */
    Row row;
    size_t long_rows;
    OrrGeometry geometry;
    OrrPolygon polygon;
    Indices triangles, lines;
    ORR_ARRAY(float)
    corner_uvs, corner_colors; /* For each of `triangles`, if the faces have any. */
} Builder;

static Role role_of(const OrrPlyProperty *property) {
    static const char *const names[UNUSED][4] = {{"x"},
                                                 {"y"},
                                                 {"z"},
                                                 {"nx", "normal_x"},
                                                 {"ny", "normal_y"},
                                                 {"nz", "normal_z"},
                                                 {"red", "r", "diffuse_red"},
                                                 {"green", "g", "diffuse_green"},
                                                 {"blue", "b", "diffuse_blue"},
                                                 {"alpha", "a"},
                                                 {"s", "u", "texture_u", "texture_s"},
                                                 {"t", "v", "texture_v", "texture_t"},
                                                 {"f_dc_0"},
                                                 {"f_dc_1"},
                                                 {"f_dc_2"},
                                                 {"vertex1"},
                                                 {"vertex2"},
                                                 {"vertex_indices", "vertex_index"},
                                                 {"texcoord"}};
    for (Role role = 0; role < UNUSED; role++)
        for (size_t i = 0; i < ORR_COUNT(*names) && names[role][i]; i++)
            if (orr_span_is(property->name, names[role][i]) &&
                (role >= INDICES) == (property->count_type.size > 0))
                return role;
    return UNUSED;
}

static bool has(const Builder *builder, Role role) {
    return builder->types[role].size;
}

static bool read_list(Builder *builder, const OrrPlyProperty *property, Role role) {
    double count, value;
    if (!orr_ply_next(&builder->file, property->count_type, &count, builder->err))
        return false;
    if (!(count >= 0 && count <= (double)(builder->file.rest.end - builder->file.rest.at)))
        return ORR_FAIL(builder->err, ORR_ERROR_FORMAT,
                        "the file is cut off, or damaged: a list has %g items", count);
    for (size_t i = 0; i < (size_t)count; i++) {
        if (!orr_ply_next(&builder->file, property->type, &value, builder->err))
            return false;
        if (role != UNUSED)
            ORR_PUSH(builder->row.lists[role - INDICES], value);
    }
    return true;
}

static bool read_row(Builder *builder, const OrrPlyElement *element) {
    builder->row.lists[0].count = builder->row.lists[1].count = 0;
    for (size_t i = 0; i < element->property_count; i++) {
        const OrrPlyProperty *property =
            &builder->file.properties.items[element->first_property + i];
        Role role = builder->roles[i];
        double unused, *value = role < INDICES ? &builder->row.values[role] : &unused;
        if (property->count_type.size
                ? !read_list(builder, property, role)
                : !orr_ply_next(&builder->file, property->type, value, builder->err))
            return false;
    }
    if (!orr_ply_end_row(&builder->file) && !builder->long_rows++)
        orr_model_note_flaw(builder->model,
                            "its lines have more values than its header lists; those are left out");
    return true;
}

static float narrow(double value) {
    return fabs(value) <= FLT_MAX ? (float)value : NAN;
}

/* As the file has it: see make_linear. */
static void take_color(const Builder *builder, float out[4]) {
    const double *values = builder->row.values;
    for (int c = 0; c < 3; c++)
        out[c] = has(builder, RED) ? narrow(values[RED + c])
                                   : 0.5F + HARMONIC_0 * narrow(values[DC0 + c]);
    out[3] = 1;
}

/* sRGB, to 1, 255 or 65535: files keep to no rule by the type, so the greatest value decides. */
static void make_linear(float *colors, size_t count, OrrPlyType type) {
    float most = 0, table[256];
    for (size_t i = 0; i < count * 4; i++)
        most = isfinite(colors[i]) ? fmaxf(most, colors[i]) : most;
    float range = !type.size || (type.is_float && most <= 2) ? 1 : most <= 255 ? 255 : 65535;
    for (int i = 0; i < 256; i++)
        table[i] = orr_srgb_to_linear((float)i / 255);
    for (size_t i = 0; i < count * 4; i++) {
        if (i % 4 == 3 || !isfinite(colors[i]))
            continue;
        float value = ORR_CLAMP(colors[i], 0, range);
        colors[i] = range == 255 ? table[(int)(value + 0.5F)] : orr_srgb_to_linear(value / range);
    }
}

static void *allocate(Builder *builder, bool is_wanted, size_t count, size_t size, bool *ok) {
    *ok = *ok && (!is_wanted || orr_model_spend(builder->source, count, size, builder->err));
    return *ok && is_wanted ? orr_alloc(count, size) : NULL;
}

/* A survey's coordinates are millions of metres, where floats are half a metre apart. */
static void choose_origin(const Builder *builder, double out[3]) {
    enum { FAR_OFF = 100000, ROUND = 100 };
    const double *first = builder->row.values;
    if (builder->types[X].size != sizeof(double) ||
        !(hypot(first[X], first[Y]) > FAR_OFF && hypot(hypot(first[X], first[Y]), first[Z]) < 1e9))
        return;
    for (int i = 0; i < 3; i++)
        out[i] = round(first[X + i] / ROUND) * ROUND;
    orr_model_note_flaw(
        builder->model,
        "it is too far off to keep its detail, so (%.0f, %.0f, %.0f) is taken as its origin",
        out[0], out[1], out[2]);
}

static bool read_vertices(Builder *builder, const OrrPlyElement *element) {
    OrrGeometry *g = &builder->geometry;
    const double *values = builder->row.values;
    bool ok = (has(builder, X) && has(builder, Y)) ||
              ORR_FAIL(builder->err, ORR_ERROR_FORMAT, "its vertices have no x and y");
    size_t count = g->vertex_count = element->count;
    double origin[3] = {0};
    g->positions = allocate(builder, true, count, sizeof *g->positions, &ok);
    g->normals = allocate(builder, has(builder, NX), count, sizeof *g->normals, &ok);
    g->uvs = allocate(builder, has(builder, U), count, sizeof *g->uvs, &ok);
    g->colors =
        allocate(builder, has(builder, RED) || has(builder, DC0), count, sizeof *g->colors, &ok);
    for (size_t v = 0; v < count && (ok = ok && read_row(builder, element)); v++) {
        if (v == 0)
            choose_origin(builder, origin);
        for (int i = 0; i < 3; i++) {
            g->positions[v][i] = narrow(values[X + i] - origin[i]);
            if (g->normals)
                g->normals[v][i] = narrow(values[NX + i]);
        }
        if (g->uvs)
            memcpy(g->uvs[v], (float[]){narrow(values[U]), 1 - narrow(values[V])}, sizeof *g->uvs);
        if (g->colors)
            take_color(builder, g->colors[v]);
    }
    if (ok && g->colors)
        make_linear((float *)g->colors, count, builder->types[RED]);
    return ok;
}

static uint32_t to_index(double value) {
    return value >= 0 && value < UINT32_MAX ? (uint32_t)value : UINT32_MAX;
}

static void add_corner(Builder *builder, size_t corner) {
    const Row *row = &builder->row;
    float color[4];
    ORR_PUSH(builder->triangles, to_index(row->lists[0].items[corner]));
    for (size_t i = 0; has(builder, CORNER_UVS) && i < 2; i++) {
        float value =
            2 * corner + i < row->lists[1].count ? narrow(row->lists[1].items[2 * corner + i]) : 0;
        ORR_PUSH(builder->corner_uvs, i ? 1 - value : value);
    }
    take_color(builder, color);
    for (int c = 0; has(builder, RED) && c < 4; c++)
        ORR_PUSH(builder->corner_colors, color[c]);
}

/* False if its vertices are not all there and finite, so that a fan must do. */
static bool outline_face(Builder *builder) {
    const OrrGeometry *g = &builder->geometry;
    builder->polygon.corners.count = 0;
    for (size_t i = 0; i < builder->row.lists[0].count; i++) {
        uint32_t vertex = to_index(builder->row.lists[0].items[i]);
        if (vertex >= g->vertex_count || !orr_all_finite(g->positions[vertex], 3))
            return false;
        const float *at = g->positions[vertex];
        ORR_PUSH(builder->polygon.corners, (OrrPolygonCorner){{at[0], at[1], at[2]}});
    }
    return true;
}

static bool add_face(Builder *builder) {
    size_t count = builder->row.lists[0].count;
    if (count > 3 && outline_face(builder)) {
        if (!orr_polygon_cut(&builder->polygon, MOST_CUTTING_STEPS))
            return ORR_FAIL(builder->err, ORR_ERROR_LIMIT,
                            "its faces are too intricate to cut into triangles");
        for (size_t i = 0; i < builder->polygon.triangles.count; i++)
            add_corner(builder, builder->polygon.triangles.items[i]);
        return true;
    }
    for (size_t i = 2; i < count; i++)
        for (size_t c = 0; c < 3; c++)
            add_corner(builder, c ? i + c - 2 : 0);
    return true;
}

/* A negative index starts another strip. */
static void add_strips(Builder *builder) {
    const double *indices = builder->row.lists[0].items;
    for (size_t i = 0, length = 0; i < builder->row.lists[0].count; i++) {
        length = indices[i] < 0 ? 0 : length + 1;
        for (size_t c = 0; length >= 3 && c < 3; c++)
            add_corner(builder, length % 2 ? i - 2 + c : i - c);
    }
}

static bool read_others(Builder *builder, const OrrPlyElement *element) {
    bool is_first = !builder->triangles.count,
         is_edge = orr_span_is(element->name, "edge") && has(builder, END1);
    bool is_face = is_first && orr_span_is(element->name, "face");
    bool is_strip = is_first && orr_span_is(element->name, "tristrips");
    size_t corner_size = sizeof(float) * (1 + 2 * has(builder, CORNER_UVS) + 4 * has(builder, RED));
    for (uint32_t i = 0; i < element->count && element->property_count; i++) {
        if (!read_row(builder, element))
            return false;
        size_t count = builder->row.lists[0].count;
        size_t corners = is_edge ? 2 : (is_face || is_strip) && count > 2 ? 3 * (count - 2) : 0;
        if (!orr_model_spend(builder->source, corners, corner_size, builder->err) ||
            (is_face && !add_face(builder)))
            return false;
        if (is_strip)
            add_strips(builder);
        for (int end = 0; is_edge && end < 2; end++)
            ORR_PUSH(builder->lines, to_index(builder->row.values[END0 + end]));
    }
    if (is_first && builder->corner_colors.count)
        make_linear(builder->corner_colors.items, builder->corner_colors.count / 4,
                    builder->types[RED]);
    return true;
}

static bool read_elements(Builder *builder) {
    for (size_t e = 0; e < builder->file.elements.count; e++) {
        const OrrPlyElement *element = &builder->file.elements.items[e];
        memset(builder->types, 0, sizeof builder->types);
        memset(builder->row.values, 0, sizeof builder->row.values);
        for (size_t i = 0; i < element->property_count; i++) {
            const OrrPlyProperty *property =
                &builder->file.properties.items[element->first_property + i];
            builder->types[builder->roles[i] = role_of(property)] = property->type;
        }
        bool is_vertex = orr_span_is(element->name, "vertex") && !builder->geometry.positions;
        if (!(is_vertex ? read_vertices : read_others)(builder, element))
            return false;
    }
    return builder->geometry.vertex_count ||
           ORR_FAIL(builder->err, ORR_ERROR_FORMAT, "it has no vertices");
}

/* What faces give each corner takes a vertex for each. The vertices' own colours come first. */
static bool split_corners(Builder *builder) {
    OrrGeometry *g = &builder->geometry;
    bool takes_colors = builder->corner_colors.count && !g->colors;
    if (!takes_colors && !builder->corner_uvs.count)
        return true;
    if (!orr_model_spend(builder->source, g->index_count, sizeof(float[3 + 3 + 2 + 4]),
                         builder->err))
        return false;
    uint32_t *picks = orr_alloc(g->index_count, sizeof *picks);
    for (uint32_t i = 0; i < g->index_count; i++) {
        bool is_there = g->indices[i] < g->vertex_count;
        picks[i] = is_there ? g->indices[i] : 0;
        g->indices[i] = is_there ? i : UINT32_MAX;
    }
    orr_geometry_pick_vertices(g, picks, g->index_count);
    free(picks);
    if (takes_colors) {
        g->colors = (float(*)[4])builder->corner_colors.items;
        builder->corner_colors.items = NULL;
    }
    if (builder->corner_uvs.count) {
        free(g->uvs);
        g->uvs = (float(*)[2])builder->corner_uvs.items;
        builder->corner_uvs.items = NULL;
    }
    return true;
}

static bool choose_indices(Builder *builder) {
    OrrGeometry *g = &builder->geometry;
    Indices *list = builder->triangles.count ? &builder->triangles : &builder->lines;
    g->mode = builder->triangles.count ? ORR_DRAW_TRIANGLES
              : list->count            ? ORR_DRAW_LINES
                                       : ORR_DRAW_POINTS;
    if (g->mode == ORR_DRAW_POINTS &&
        !orr_model_spend(builder->source, g->vertex_count, sizeof(uint32_t), builder->err))
        return false;
    for (uint32_t v = 0; g->mode == ORR_DRAW_POINTS && v < g->vertex_count; v++)
        ORR_PUSH(*list, v);
    g->index_count = (uint32_t)list->count;
    g->indices = list->items;
    list->items = NULL;
    return split_corners(builder);
}

static void add_texture(const Builder *builder) {
    OrrModel *model = builder->model;
    char *name = orr_span_copy(orr_span_name(builder->file.texture));
    OrrImage image;
    OrrError cause;
    if (orr_model_find_image(builder->source, "", name, &image, &cause)) {
        ORR_PUSH(model->images, image);
        model->materials.items[0].maps[ORR_MODEL_MAP_COLOR].image = 0;
        for (int c = 0; c < 3; c++)
            model->materials.items[0].color[c] = 1;
    } else {
        orr_model_note_flaw(model, "texture '%.200s' is left out: %s", name, cause.message);
    }
    free(name);
}

bool orr_ply_read(OrrModelSource *source, OrrModel *model, OrrError *err) {
    Builder builder = {source, model, err};
    bool ok = orr_ply_open(&builder.file, source, err) && read_elements(&builder) &&
              choose_indices(&builder);
    bool is_textured = builder.geometry.uvs && builder.triangles.count && builder.file.texture.at;
    ok = ok && orr_scan_finish(source, model, &builder.geometry, false, err);
    if (ok && is_textured)
        add_texture(&builder);
    void *blocks[] = {builder.row.lists[0].items, builder.row.lists[1].items,
                      builder.triangles.items,    builder.lines.items,
                      builder.corner_uvs.items,   builder.corner_colors.items};
    for (size_t i = 0; i < ORR_COUNT(blocks); i++)
        free(blocks[i]);
    orr_geometry_free(&builder.geometry);
    orr_polygon_free(&builder.polygon);
    orr_ply_close(&builder.file);
    return ok;
}
