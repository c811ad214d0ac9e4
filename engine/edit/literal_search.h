/* Private to edit/. Finds the literals that gave a field its value, by trying each that could have:
 * the scene is reloaded with it changed, looked at, and put back. Nothing is assumed of how the
 * value got from the one to the other. */
#pragma once
#include "edit/rewrites.h"

/* An edit that might be written to a script. */
typedef struct OrrWish {
    OrrSubject subject;
    char *section, *field;
    char *live_before; /* Of an edit to a running value: what that was, as JSON. Else NULL. */
    OrrValue value;    /* Of a tweak. */
    char *label;
    const char *obstacle; /* Why it cannot be; NULL once patches do it. */
} OrrWish;

/* Each adds the patches that it takes, or else gives the wish its obstacle. The first leaves the
 * scene as if the patches had been saved, and the caller must restore it in the end. */
void orr_wish_search(OrrWish *wish, OrrPatches *patches);
void orr_wish_find_tweak(OrrWish *wish, OrrPatches *patches);
