/* Private to asset/. The statements of OBJ and MTL files. */
#pragma once
#include "asset/text/span.h"
#include "core/error.h"
#include "core/memory.h"
#include "core/text.h"

typedef struct OrrObjText {
    uint32_t line;   /* Where the last statement started. */
    bool is_unended; /* The file ends in that statement, with no line break. */
    OrrSpan rest;
    uint32_t lines_read;
    OrrBytes decoded;
    OrrText joined;
} OrrObjText;

/* Borrows `file`, which may be in any encoding of asset/text/plain_text.h. False if it is not text.
 */
bool orr_obj_text_open(OrrObjText *text, OrrBytes file, OrrError *err);
/* The next statement, trimmed, with its continuation lines joined. Valid until the next call. */
bool orr_obj_text_next(OrrObjText *text, OrrSpan *statement);
void orr_obj_text_close(OrrObjText *text);
