/* Font fallback: finds a font of the system's for a letter. */
#pragma once
#include "platform/fonts.h"
#include "text/face.h"

typedef struct OrrFallback OrrFallback;

/* It may take a while. */
OrrFallback *orr_fallback_create(void);
void orr_fallback_destroy(OrrFallback *fallback);
/* NULL if there is none. `*files_read` goes up for each font that had to be read. */
OrrFace *orr_fallback_find(OrrFallback *fallback, uint32_t code_point, OrrGlyphForms forms,
                           uint64_t *files_read);
