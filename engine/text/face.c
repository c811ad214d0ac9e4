/* Opening a face, and shaping with it. */
#include "text/face_state.h"

#include <stdlib.h>
#include <string.h>

static bool open_in_both(OrrFace *face, int index, OrrError *err) {
    OrrBytes file = face->file;
    if (file.size >= 4 && memcmp(file.data, "wOF", 3) == 0)
        return ORR_FAIL(err, ORR_ERROR_FORMAT, "it is a web font (WOFF); use its .ttf or .otf");
    if (face->ft.FT_Init_FreeType(&face->library))
        return ORR_FAIL(err, ORR_ERROR_SYSTEM, "FreeType did not start");
    hb_blob_t *blob = face->hb.hb_blob_create((const char *)file.data, (unsigned)file.size,
                                              HB_MEMORY_MODE_READONLY, NULL, NULL);
    hb_face_t *tables = face->hb.hb_face_create(blob, (unsigned)index);
    bool has_glyphs = face->hb.hb_face_get_glyph_count(tables) > 0;
    face->ems_per_unit = 1 / (float)face->hb.hb_face_get_upem(tables);
    face->shaped = face->hb.hb_font_create(tables);
    face->buffer = face->hb.hb_buffer_create();
    face->hb.hb_face_destroy(tables);
    face->hb.hb_blob_destroy(blob);
    return (has_glyphs && !face->ft.FT_New_Memory_Face(face->library, file.data, (FT_Long)file.size,
                                                       index, &face->drawn)) ||
           ORR_FAIL(err, ORR_ERROR_FORMAT, "it is damaged, or is no TrueType or OpenType font");
}

OrrFace *orr_face_open(OrrBytes file, int index, uint64_t id, OrrError *err) {
    OrrFace *face = orr_alloc(1, sizeof *face);
    face->file = file;
    face->id = id;
    if (ORR_LIBRARY_BIND(&face->ft, ORR_FREETYPE, "freetype", 6, err) &&
        ORR_LIBRARY_BIND(&face->hb, ORR_HARFBUZZ, "harfbuzz", 0, err) &&
        open_in_both(face, index, err))
        return face;
    orr_face_close(face);
    return NULL;
}

static uint64_t big_endian(OrrBytes file, uint64_t at, int size) {
    uint64_t number = 0;
    for (int i = 0; i < size; i++)
        number = number << 8 | (at + i < file.size ? file.data[at + i] : 0);
    return number;
}

/* Both libraries pass over a table that the file is too short for. */
static bool has_all_tables(OrrBytes file) {
    uint64_t start = memcmp(file.data, "ttcf", 4) == 0 ? big_endian(file, 12, 4) : 0;
    for (uint64_t i = 0; i < big_endian(file, start + 4, 2); i++) {
        uint64_t entry = start + 12 + 16 * i;
        if (big_endian(file, entry + 8, 4) + big_endian(file, entry + 12, 4) > file.size)
            return false;
    }
    return true;
}

bool orr_face_check(OrrFace *face, OrrError *err) {
    enum { MOST_TRIED = 512, TRIED_FOR_A_FLAW = 20 };
    FT_Face drawn = face->drawn;
    if (!has_all_tables(face->file))
        return ORR_FAIL(err, ORR_ERROR_FORMAT, "it is damaged: the file is cut off");
    if (!drawn->charmap)
        return ORR_FAIL(err, ORR_ERROR_FORMAT, "it is damaged, or has no Unicode letters");
    long tried = 0, broken = 0, inked = 0, step = drawn->num_glyphs / MOST_TRIED + 1;
    for (long i = 0; FT_IS_SCALABLE(drawn) && i < drawn->num_glyphs; i += step, tried++) {
        bool is_broken = face->ft.FT_Load_Glyph(drawn, (FT_UInt)i, FT_LOAD_NO_SCALE);
        broken += is_broken;
        inked += !is_broken && drawn->glyph->outline.n_points > 0;
    }
    return (broken * TRIED_FOR_A_FLAW <= tried && (inked || drawn->num_fixed_sizes)) ||
           ORR_FAIL(err, ORR_ERROR_FORMAT, "it is damaged: its letters cannot be drawn");
}

void orr_face_close(OrrFace *face) {
    if (face && face->library) {
        face->hb.hb_buffer_destroy(face->buffer);
        face->hb.hb_font_destroy(face->shaped);
        face->ft.FT_Done_FreeType(face->library);
    }
    free(face);
}

uint64_t orr_face_id(const OrrFace *face) {
    return face->id;
}

bool orr_face_has(const OrrFace *face, uint32_t code_point) {
    hb_codepoint_t glyph = 0;
    return face->hb.hb_font_get_nominal_glyph(face->shaped, code_point, &glyph) && glyph;
}

bool orr_face_has_outlines(const OrrFace *face) {
    return FT_IS_SCALABLE(face->drawn);
}

float orr_face_middle(const OrrFace *face) {
    return orr_face_has_outlines(face)
               ? (float)(face->drawn->ascender + face->drawn->descender) * face->ems_per_unit / 2
               : 0.35F;
}

OrrLetterClass orr_face_classify(const OrrFace *face, uint32_t code_point) {
    hb_unicode_funcs_t *unicode = face->hb.hb_unicode_funcs_get_default();
    hb_script_t script = face->hb.hb_unicode_script(unicode, code_point);
    hb_unicode_general_category_t category =
        face->hb.hb_unicode_general_category(unicode, code_point);
    bool is_skin_tone = code_point >= 0x1F3FB && code_point <= 0x1F3FF;
    return (OrrLetterClass){script == HB_SCRIPT_COMMON || script == HB_SCRIPT_INHERITED ? 0
                                                                                        : script,
                            is_skin_tone || category == HB_UNICODE_GENERAL_CATEGORY_FORMAT ||
                                category == HB_UNICODE_GENERAL_CATEGORY_SPACING_MARK ||
                                category == HB_UNICODE_GENERAL_CATEGORY_ENCLOSING_MARK ||
                                category == HB_UNICODE_GENERAL_CATEGORY_NON_SPACING_MARK};
}

/* The language is left unset, so that the user's locale changes nothing. */
void orr_face_shape(OrrFace *face, const OrrTextRun *run, OrrShapedGlyphs *out) {
    static const hb_feature_t no_ligatures = {HB_TAG('l', 'i', 'g', 'a'), 0, 0, UINT32_MAX};
    hb_buffer_t *buffer = face->buffer;
    face->hb.hb_buffer_clear_contents(buffer);
    face->hb.hb_buffer_add_codepoints(buffer, run->paragraph, (int)run->length,
                                      (unsigned)run->first, (int)run->count);
    face->hb.hb_buffer_set_direction(buffer,
                                     run->is_right_to_left ? HB_DIRECTION_RTL : HB_DIRECTION_LTR);
    face->hb.hb_buffer_set_script(buffer, run->script ? (hb_script_t)run->script : HB_SCRIPT_LATIN);
    face->hb.hb_shape(face->shaped, buffer, &no_ligatures, run->has_no_ligatures);
    unsigned count = 0;
    const hb_glyph_info_t *infos = face->hb.hb_buffer_get_glyph_infos(buffer, &count);
    const hb_glyph_position_t *places = face->hb.hb_buffer_get_glyph_positions(buffer, NULL);
    float unit = face->ems_per_unit;
    out->count = 0;
    for (unsigned i = 0; i < count; i++)
        ORR_PUSH(*out, (OrrShapedGlyph){
                           infos[i].codepoint,
                           infos[i].cluster,
                           (float)places[i].x_advance * unit,
                           {(float)places[i].x_offset * unit, (float)places[i].y_offset * unit}});
}
