/* Saved data as text, in the format that docs/saved-data.md describes. */
#pragma once
#include "api/modules.h"

enum { ORR_SAVE_FORMAT = 1, ORR_MAX_SAVE_DEPTH = 64 };

/* Of plain data, as orr_call_read_plain gives it. */
bool orr_save_encode(const OrrValue *value, OrrBytes *out, OrrError *err);
/* Into the call's scratch memory. The error is ORR_ERROR_FORMAT if the text is damaged. */
bool orr_save_decode(OrrCall *call, OrrBytes text, OrrValue *out, OrrError *err);
