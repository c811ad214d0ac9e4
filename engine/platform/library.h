/* Shared libraries that are loaded at need, so that the program starts without them. */
#pragma once
#include "core/error.h"

typedef struct OrrLibrary OrrLibrary;
typedef void (*OrrLibraryFunction)(void);

/* A library stays loaded until the process ends: graphics drivers do not survive unloading. */
OrrLibrary *orr_library_load(const char *name, OrrError *err);
/* The library if something has loaded it already, else NULL. */
OrrLibrary *orr_library_if_loaded(const char *name);
/* NULL if it has no such function. */
OrrLibraryFunction orr_library_function(OrrLibrary *library, const char *name);
