/* Private to a face's files. The libraries are loaded with the first face, so that a scene with no
 * text starts without them. */
#pragma once
#include "platform/library.h"
#include "text/face.h"

#include <ft2build.h>
#include <hb.h>
#include FT_FREETYPE_H
#include FT_GLYPH_H
#include FT_OUTLINE_H
#include FT_STROKER_H

/* clang-format off */
#define ORR_FREETYPE(X)                                                                            \
    X(FT_Init_FreeType) X(FT_Done_FreeType) X(FT_New_Memory_Face) X(FT_Set_Char_Size)             \
    X(FT_Select_Size) X(FT_Load_Glyph) X(FT_Get_Glyph) X(FT_Done_Glyph) X(FT_Glyph_Get_CBox)      \
    X(FT_Glyph_To_Bitmap) X(FT_Glyph_StrokeBorder) X(FT_Stroker_New) X(FT_Stroker_Set)            \
    X(FT_Stroker_Done) X(FT_Outline_Decompose) X(FT_Outline_Get_Orientation) X(FT_Outline_Reverse)
#define ORR_HARFBUZZ(X)                                                                            \
    X(hb_blob_create) X(hb_blob_destroy) X(hb_face_create) X(hb_face_destroy)                     \
    X(hb_face_get_glyph_count) X(hb_face_get_upem) X(hb_font_create) X(hb_font_destroy)           \
    X(hb_font_get_nominal_glyph) X(hb_buffer_create) X(hb_buffer_destroy)                         \
    X(hb_buffer_clear_contents) X(hb_buffer_add_codepoints) X(hb_buffer_set_direction)            \
    X(hb_buffer_set_script) X(hb_buffer_get_glyph_infos) X(hb_buffer_get_glyph_positions)         \
    X(hb_shape) X(hb_unicode_funcs_get_default) X(hb_unicode_script)                              \
    X(hb_unicode_general_category)
/* clang-format on */

struct OrrFace {
    struct {
        ORR_FREETYPE(ORR_LIBRARY_MEMBER)
    } ft;
    struct {
        ORR_HARFBUZZ(ORR_LIBRARY_MEMBER)
    } hb;
    OrrBytes file;
    uint64_t id;
    FT_Library library; /* It frees `drawn` too. */
    FT_Face drawn;
    hb_font_t *shaped;
    hb_buffer_t *buffer;
    float ems_per_unit;
};
