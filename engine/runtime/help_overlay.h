/* What a window tells its user about itself: the list of keys behind F2, and passing remarks. */
#pragma once
#include "runtime/engine.h"

typedef struct OrrGuide {
    bool has_editor, takes_drops, leads_to_gallery; /* What there is to tell of. */
    bool is_gallery;
    const char *demo; /* The name of the shipped demo on show, or NULL. */
    bool shows_keys;
    char remark[256];
    double remark_end; /* By the clock. 0 until the remark is first drawn. */
} OrrGuide;

/* Shows a line at the top right for a few seconds. */
void orr_guide_remark(OrrGuide *guide, const char *words);
/* If the scene is a shipped demo, says how to get a copy of one's own. */
void orr_guide_advise_copy(OrrGuide *guide);
/* Acts on its key, and lets an old remark go. */
void orr_guide_update(OrrGuide *guide, const OrrInput *input);
bool orr_guide_is_shown(const OrrGuide *guide);
/* Adds it to the engine's notices. */
void orr_guide_build(const OrrGuide *guide, OrrEngine *engine);
