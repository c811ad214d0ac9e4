/* What a window tells its user about itself: the list of keys behind F2, and passing remarks. */
#pragma once
#include "runtime/engine.h"

typedef struct OrrHelpOverlay {
    bool has_editor, takes_drops, leads_to_gallery; /* What there is to tell of. */
    bool is_gallery;
    const char *demo; /* The name of the shipped demo on show, or NULL. */
    bool shows_keys;
    float frame_rate, scale; /* Lately. The rate is 0 while paused. */
    char remark[256];
    double remark_end; /* By the clock. 0 until the remark is first drawn. */
} OrrHelpOverlay;

/* Shows a line at the top right for a few seconds. */
void orr_help_overlay_show_toast(OrrHelpOverlay *help, const char *words);
/* If the scene is a shipped demo, says how to get a copy of one's own. */
void orr_help_overlay_advise_copy(OrrHelpOverlay *help);
/* Acts on its key, and lets an old remark go. */
void orr_help_overlay_update(OrrHelpOverlay *help, const OrrInput *input);
bool orr_help_overlay_is_shown(const OrrHelpOverlay *help);
/* Adds it to the engine's notices. */
void orr_help_overlay_build(const OrrHelpOverlay *help, OrrEngine *engine);
