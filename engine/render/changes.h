/* Change detection for a window: whether a picture would differ from the last. */
#pragma once
#include "render/renderer.h"
#include "world/changes.h"

/* Zeroed, everything is new. */
typedef struct OrrPictureChanges {
    OrrChangeReader reader;
    uint64_t scene, touched, overlay; /* Hashes of the last picture's. */
} OrrPictureChanges;

/* Each also makes this picture the last. The scene is all but its panels and text. */
bool orr_scene_has_changed(OrrPictureChanges *changes, const OrrPicture *picture, bool uses_time);
bool orr_overlay_has_changed(OrrPictureChanges *changes, const OrrPicture *picture);
