/* A font face: one font file's letters, shaped by HarfBuzz and drawn by FreeType. Lengths are in
 * ems, with y up. Use one from one thread. */
#pragma once
#include "core/error.h"
#include "core/memory.h"

enum { ORR_MAX_FONT_MB = 128, ORR_MAX_GLYPH_SIDE = 1024 };

typedef struct OrrFace OrrFace;

/* The bytes must outlive it. `id` stands for them. The error gives the cause alone. */
OrrFace *orr_face_open(OrrBytes file, int index, uint64_t id, OrrError *err);
/* Looks further than opening does, for a file that nobody has vouched for. */
bool orr_face_check(OrrFace *face, OrrError *err);
void orr_face_close(OrrFace *face);

uint64_t orr_face_id(const OrrFace *face);
bool orr_face_has(const OrrFace *face, uint32_t code_point);
/* If not, it has pictures, as a font of emoji may. */
bool orr_face_has_outlines(const OrrFace *face);
/* How far the middle of its letters is above the baseline. */
float orr_face_middle(const OrrFace *face);

/* What Unicode says of a letter. */
typedef struct OrrLetterClass {
    uint32_t script; /* 0 for what all scripts share. */
    bool is_joined;  /* A mark or a joiner, which belongs with the letter before it. */
} OrrLetterClass;

OrrLetterClass orr_face_classify(const OrrFace *face, uint32_t code_point);

/* Part of a paragraph that has one font, script and direction. */
typedef struct OrrTextRun {
    const uint32_t *paragraph;
    size_t length, first, count;
    uint32_t script;
    bool is_right_to_left, has_no_ligatures;
} OrrTextRun;

typedef struct OrrShapedGlyph {
    uint32_t index;
    uint32_t cluster; /* The place in the paragraph of its first letter. */
    float advance, offset[2];
} OrrShapedGlyph;

typedef ORR_ARRAY(OrrShapedGlyph) OrrShapedGlyphs;

/* Replaces `out` with the run's glyphs, from left to right. */
void orr_face_shape(OrrFace *face, const OrrTextRun *run, OrrShapedGlyphs *out);

/* In pixels. */
typedef struct OrrGlyphDesc {
    uint32_t index;
    float size, shift; /* Its em, and how far to the right of a whole pixel it starts. */
    float stroke;      /* How much wider it is all round. */
} OrrGlyphDesc;

/* Set `pixels` up once, and free it at the end. A width of 0 means that there is no ink. */
typedef struct OrrGlyphImage {
    int left, top, width, height; /* From the pen, with y down. */
    bool has_colors;              /* Else it is white. */
    ORR_ARRAY(uint8_t) pixels;    /* Premultiplied RGBA, from the top. */
} OrrGlyphImage;

void orr_face_rasterise(OrrFace *face, OrrGlyphDesc desc, OrrGlyphImage *out);

/* A straight piece of an outline. Ink is on its left, by the nonzero winding rule. */
typedef struct OrrOutlineEdge {
    float from[2], to[2];
    bool starts_contour;
} OrrOutlineEdge;

typedef ORR_ARRAY(OrrOutlineEdge) OrrOutlineEdges;

/* Replaces `out` with the glyph's closed contours, which stray from its curves by `tolerance`. */
void orr_face_outline(OrrFace *face, uint32_t index, float tolerance, OrrOutlineEdges *out);
