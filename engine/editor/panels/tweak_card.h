/* The scene's tweaks, floating over the picture whenever no inspector shows them. */
#pragma once
#include "editor/panels/fields.h"

/* Zeroed is ready. */
typedef struct OrrTweakCard {
    OrrFields fields;
    OrrScroll scroll;
    bool is_folded;
} OrrTweakCard;

/* Returns whether it has the mouse. */
bool orr_tweak_card_run(OrrTweakCard *card, OrrPanelContext *context, OrrRect picture);
