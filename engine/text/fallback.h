/* Font fallback: finds a font of the system's for a letter, through Fontconfig. */
#pragma once
#include "text/face.h"

typedef struct OrrFallback OrrFallback;

typedef enum OrrGlyphForms { ORR_OUTLINES = 1, ORR_PICTURES = 2 } OrrGlyphForms;

/* It may take a while. Without Fontconfig, it finds nothing. */
OrrFallback *orr_fallback_create(void);
void orr_fallback_destroy(OrrFallback *fallback);
/* NULL if there is none. `*files_read` goes up for each font that had to be read. */
OrrFace *orr_fallback_find(OrrFallback *fallback, uint32_t code_point, OrrGlyphForms forms,
                           uint64_t *files_read);
