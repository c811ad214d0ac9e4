/* A face's glyphs, as pictures and as outlines. They are never hinted, so no font's own program
 * runs, and text is as wide at every size as its layout says. */
#include "text/face_state.h"

#include <math.h>
#include <string.h>

static FT_Pos to_fixed(float pixels) {
    return lrintf(pixels * 64);
}

static void fit(OrrGlyphImage *image) {
    ORR_RESERVE(image->pixels, (size_t)image->width * (size_t)image->height * 4);
}

static void copy_coverage(const FT_BitmapGlyphRec *glyph, OrrGlyphImage *out) {
    const FT_Bitmap *bitmap = &glyph->bitmap;
    out->left = glyph->left;
    out->top = -glyph->top;
    out->width = bitmap->rows ? (int)bitmap->width : 0;
    out->height = (int)bitmap->rows;
    fit(out);
    uint8_t *pixel = out->pixels.items;
    for (ptrdiff_t y = 0; y < out->height; y++)
        for (int x = 0; x < out->width; x++, pixel += 4)
            memset(pixel, bitmap->buffer[y * bitmap->pitch + x], 4);
}

static void widen(OrrFace *face, FT_Glyph *glyph, float pixels) {
    FT_Stroker stroker;
    if (face->ft.FT_Stroker_New(face->library, &stroker))
        return;
    face->ft.FT_Stroker_Set(stroker, to_fixed(pixels), FT_STROKER_LINECAP_ROUND,
                            FT_STROKER_LINEJOIN_ROUND, 0);
    face->ft.FT_Glyph_StrokeBorder(glyph, stroker, false, true);
    face->ft.FT_Stroker_Done(stroker);
}

static void rasterise_outline(OrrFace *face, OrrGlyphDesc desc, OrrGlyphImage *out) {
    FT_Glyph glyph;
    FT_BBox box;
    if (face->ft.FT_Set_Char_Size(face->drawn, 0, to_fixed(desc.size), 72, 72) ||
        face->ft.FT_Load_Glyph(face->drawn, desc.index, FT_LOAD_NO_HINTING | FT_LOAD_NO_BITMAP) ||
        face->ft.FT_Get_Glyph(face->drawn->glyph, &glyph))
        return;
    if (desc.stroke > 0)
        widen(face, &glyph, desc.stroke);
    face->ft.FT_Glyph_Get_CBox(glyph, FT_GLYPH_BBOX_PIXELS, &box);
    if (ORR_MAX(box.xMax - box.xMin, box.yMax - box.yMin) < ORR_MAX_GLYPH_SIDE &&
        !face->ft.FT_Glyph_To_Bitmap(&glyph, FT_RENDER_MODE_NORMAL,
                                     &(FT_Vector){to_fixed(desc.shift), 0}, true))
        copy_coverage((FT_BitmapGlyph)glyph, out);
    face->ft.FT_Done_Glyph(glyph);
}

/* The mean over a square of the bitmap, which has nothing round it. */
static void sample(const FT_Bitmap *bitmap, float left, float top, float side, uint8_t out[4]) {
    float sum[4] = {0};
    for (int y = (int)top; y < (int)bitmap->rows && (float)y < top + side; y++) {
        float high = fminf((float)y + 1, top + side) - fmaxf((float)y, top);
        for (int x = (int)left; x < (int)bitmap->width && (float)x < left + side; x++) {
            float area = high * (fminf((float)x + 1, left + side) - fmaxf((float)x, left));
            const uint8_t *bgra = bitmap->buffer + (ptrdiff_t)y * bitmap->pitch + (ptrdiff_t)x * 4;
            for (int i = 0; i < 4; i++)
                sum[i] += area * (float)bgra[i < 3 ? 2 - i : i];
        }
    }
    for (int i = 0; i < 4; i++)
        out[i] = (uint8_t)fminf(sum[i] / (side * side) + 0.5F, 255);
}

static void scale_picture(OrrFace *face, OrrGlyphDesc desc, OrrGlyphImage *out) {
    FT_Face drawn = face->drawn;
    if (desc.stroke > 0 || face->ft.FT_Select_Size(drawn, drawn->num_fixed_sizes - 1) ||
        face->ft.FT_Load_Glyph(drawn, desc.index, FT_LOAD_COLOR) ||
        drawn->glyph->bitmap.pixel_mode != FT_PIXEL_MODE_BGRA || !drawn->size->metrics.y_ppem)
        return;
    const FT_Bitmap *bitmap = &drawn->glyph->bitmap;
    float side = (float)drawn->size->metrics.y_ppem / desc.size;
    if ((float)ORR_MAX(bitmap->width, bitmap->rows) / side >= ORR_MAX_GLYPH_SIDE)
        return;
    out->left = (int)lrintf((float)drawn->glyph->bitmap_left / side);
    out->top = (int)lrintf((float)-drawn->glyph->bitmap_top / side);
    out->width = bitmap->rows ? (int)ceilf((float)bitmap->width / side) : 0;
    out->height = (int)ceilf((float)bitmap->rows / side);
    out->has_colors = true;
    fit(out);
    uint8_t *pixel = out->pixels.items;
    for (int y = 0; y < out->height; y++)
        for (int x = 0; x < out->width; x++, pixel += 4)
            sample(bitmap, (float)x * side, (float)y * side, side, pixel);
}

void orr_face_rasterise(OrrFace *face, OrrGlyphDesc desc, OrrGlyphImage *out) {
    *out = (OrrGlyphImage){.pixels = out->pixels};
    (orr_face_has_outlines(face) ? rasterise_outline : scale_picture)(face, desc, out);
}

typedef struct Pen {
    OrrOutlineEdges *edges;
    float unit, tolerance, at[2];
    bool is_lifted;
} Pen;

static int move_to(const FT_Vector *to, void *user) {
    Pen *pen = user;
    pen->at[0] = (float)to->x * pen->unit;
    pen->at[1] = (float)to->y * pen->unit;
    pen->is_lifted = true;
    return 0;
}

/* A Bezier curve from the pen, in as many pieces as Wang's formula asks for. */
static int draw_curve(Pen *pen, const FT_Vector *const *controls, int degree) {
    enum { MOST_PIECES = 32, MOST_EDGES = 8192 };
    float points[4][2] = {{pen->at[0], pen->at[1]}}, bend = 0;
    for (int i = 1; i <= degree; i++) {
        points[i][0] = (float)controls[i - 1]->x * pen->unit;
        points[i][1] = (float)controls[i - 1]->y * pen->unit;
    }
    for (int i = 2; i <= degree; i++)
        bend = fmaxf(bend, hypotf(points[i - 2][0] - 2 * points[i - 1][0] + points[i][0],
                                  points[i - 2][1] - 2 * points[i - 1][1] + points[i][1]));
    float wanted = sqrtf((float)(degree * (degree - 1)) * bend / (8 * pen->tolerance));
    int pieces = (int)fminf(wanted, MOST_PIECES - 1) + 1;
    for (int piece = 1; piece <= pieces; piece++) {
        float t = (float)piece / (float)pieces, mixed[4][2];
        memcpy(mixed, points, sizeof mixed);
        for (int left = degree; left > 0; left--)
            for (int i = 0; i < 2 * left; i++)
                mixed[i / 2][i % 2] += (mixed[i / 2 + 1][i % 2] - mixed[i / 2][i % 2]) * t;
        const float *to = piece == pieces ? points[degree] : mixed[0];
        if (to[0] == pen->at[0] && to[1] == pen->at[1])
            continue;
        ORR_PUSH(*pen->edges,
                 (OrrOutlineEdge){{pen->at[0], pen->at[1]}, {to[0], to[1]}, pen->is_lifted});
        memcpy(pen->at, to, sizeof pen->at);
        pen->is_lifted = false;
    }
    return pen->edges->count > MOST_EDGES;
}

static int line_to(const FT_Vector *to, void *pen) {
    return draw_curve(pen, &to, 1);
}

static int conic_to(const FT_Vector *control, const FT_Vector *to, void *pen) {
    return draw_curve(pen, (const FT_Vector *[]){control, to}, 2);
}

static int cubic_to(const FT_Vector *first, const FT_Vector *second, const FT_Vector *to,
                    void *pen) {
    return draw_curve(pen, (const FT_Vector *[]){first, second, to}, 3);
}

void orr_face_outline(OrrFace *face, uint32_t index, float tolerance, OrrOutlineEdges *out) {
    enum { SHIFT = 1 }; /* So that a point that is implied between two others is exact. */
    static const FT_Outline_Funcs steps = {move_to, line_to, conic_to, cubic_to, SHIFT, 0};
    out->count = 0;
    if (face->ft.FT_Load_Glyph(face->drawn, index, FT_LOAD_NO_SCALE))
        return;
    FT_Outline *outline = &face->drawn->glyph->outline;
    if (face->ft.FT_Outline_Get_Orientation(outline) == FT_ORIENTATION_FILL_RIGHT)
        face->ft.FT_Outline_Reverse(outline);
    Pen pen = {out, face->ems_per_unit / (1 << SHIFT), tolerance};
    if (face->ft.FT_Outline_Decompose(outline, &steps, &pen))
        out->count = 0;
}
