/* A scene's own shader: its text with the includes expanded, and what it declares. Nothing here
 * needs a graphics driver, so names are checked the same way with and without one. */
#pragma once
#include "asset/store.h"
#include "core/text.h"

enum {
    ORR_MAX_UNIFORMS = 32,
    ORR_MAX_UNIFORM_TEXTURES = 8,
    ORR_MAX_GLSL_NAME = 64, /* With the NUL. */
    ORR_MAX_INCLUDE_NAME = 256,
};

/* What names and numbers are made of. */
#define ORR_GLSL_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789"

/* The first four are by their count of numbers, less one. */
typedef enum OrrUniformType {
    ORR_UNIFORM_FLOAT,
    ORR_UNIFORM_VEC2,
    ORR_UNIFORM_VEC3,
    ORR_UNIFORM_VEC4,
    ORR_UNIFORM_INT,
    ORR_UNIFORM_BOOL,
    ORR_UNIFORM_TEXTURE,
} OrrUniformType;

typedef struct OrrGlslUniform {
    char name[ORR_MAX_GLSL_NAME];
    uint32_t key; /* From the name alone, and never 0. */
    OrrUniformType type;
    float initial[4]; /* What it is declared with, if that is plain numbers. */
} OrrGlslUniform;

uint32_t orr_uniform_key(const char *name);

typedef struct OrrSourceLine {
    uint32_t file, number;
} OrrSourceLine;

typedef struct OrrGlslFile {
    OrrAssetId id;
    uint64_t hash;
    char *name;
} OrrGlslFile;

typedef struct OrrGlsl {
    OrrText text;
    uint64_t hash;                  /* Of the text. */
    uint64_t epoch;                 /* The store's, when its includes were looked up. */
    ORR_ARRAY(OrrGlslFile) files;   /* The shader, then what it includes. */
    ORR_ARRAY(OrrSourceLine) lines; /* Where each line of the text came from. */
    ORR_ARRAY(OrrGlslUniform) uniforms;
    bool has_surface, has_vertex, has_effect; /* The functions that the engine calls. */
    bool reads_uvs;                           /* Or tangents, which follow from them. */
    bool may_cut; /* It may discard a pixel, or set its depth or mask. */
} OrrGlsl;

/* The shader whose file is the text asset `id`, borrowed until this is next called. Its includes
 * become assets too, and so are confined and watched. The error names the file and the line. */
const OrrGlsl *orr_glsl_get(OrrAssets *assets, OrrAssetId id, OrrError *err);
void orr_glsl_destroy(OrrGlsl *glsl);
/* Where a place in its text came from. */
OrrSourceLine orr_glsl_line_at(const OrrGlsl *glsl, const char *place);

/* Gives the file that a line includes, or "" if it is no #include. */
bool orr_glsl_read_include(const char *line, char name[ORR_MAX_INCLUDE_NAME], OrrError *err);

typedef struct OrrGlslToken {
    const char *text;
    size_t length;
} OrrGlslToken;

/* Steps over spaces and comments. The token is empty at the end. */
OrrGlslToken orr_glsl_token_at(const char *at, bool skips_directives);
bool orr_glsl_token_is(OrrGlslToken token, const char *text);
bool orr_glsl_is_word(OrrGlslToken token);

/* Steps through the names that a text declares outside every bracket. Set `at` and zero the rest.
 */
typedef struct OrrGlslScan {
    const char *at;
    OrrGlslToken name, type;
    bool is_uniform, is_array;
    int depth;
} OrrGlslScan;

bool orr_glsl_next_name(OrrGlslScan *scan); /* False at the end. */
