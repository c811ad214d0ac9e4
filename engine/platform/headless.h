/* An OpenGL context with no window and no display, or with a hidden one. */
#pragma once
#include "platform/library.h"

typedef struct OrrHeadless OrrHeadless;

/* The error gives the cause alone. */
OrrHeadless *orr_headless_open(OrrError *err);
void orr_headless_close(OrrHeadless *headless);
void orr_headless_make_current(OrrHeadless *headless);
/* Leaves this thread with no headless context current, whichever it had. */
void orr_headless_release_current(void);
typedef OrrLibraryFunction (*OrrFunctionFinder)(const char *name);
OrrFunctionFinder orr_headless_gl_loader(const OrrHeadless *headless);
