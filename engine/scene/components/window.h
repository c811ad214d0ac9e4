/* The Window settings. */
#pragma once
#include "reflect/declare.h"

typedef struct OrrWindowSettings {
    char title[256]; /* With zeros to its end. */
    bool is_fullscreen, is_mouse_locked;
} OrrWindowSettings;
