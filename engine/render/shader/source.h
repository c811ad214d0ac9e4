/* GLSL with its #include lines expanded, which remembers where each line came from. */
#pragma once
#include "asset/glsl.h"
#include "render/shader/files.h"

/* Zeroed is empty. */
typedef struct OrrShaderSource {
    OrrText text;
    OrrStrings files; /* Paths. */
    ORR_ARRAY(OrrSourceLine) lines;
} OrrShaderSource;

/* `preamble`, which is whole lines, and then the file `name`. That and the files that it includes
 * are in `folder`. Free the source even after a failure. */
bool orr_shader_source_load(OrrShaderSource *source, const OrrShaderFiles *folder, const char *name,
                            const char *preamble, OrrError *err);
/* Adds a compiler's log to `out`, with each of its positions as `file:line:`. */
void orr_shader_source_explain(const OrrShaderSource *source, const char *log, OrrText *out);
void orr_shader_source_free(OrrShaderSource *source);
