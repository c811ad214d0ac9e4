/* The numbers, strings and booleans that are written out in a script. */
#pragma once
#include "core/memory.h"
#include "reflect/value.h"

typedef enum OrrSourceLiteralKind {
    ORR_LITERAL_NUMBER,
    ORR_LITERAL_STRING,
    ORR_LITERAL_BOOLEAN
} OrrSourceLiteralKind;

typedef struct OrrSourceLiteral {
    OrrSourceLiteralKind kind;
    size_t start, length; /* A number's include its sign, and a string's are within its quotes. */
    uint32_t line;
    double number; /* Of a boolean, 0 or 1. */
    bool is_next;  /* It and the one before are whole items of one list. */
    bool names_tweak;
    /* Of a tweak's name: how many of those that follow are its default, if that has nothing else.
     */
    size_t default_count;
} OrrSourceLiteral;

typedef ORR_ARRAY(OrrSourceLiteral) OrrSourceLiterals;

/* The script must compile, and end in a NUL. The caller frees the items. */
OrrSourceLiterals orr_script_literals(OrrString source);
