/* Shared libraries that are loaded at need, so that the program starts without them. */
#pragma once
#include "platform/files.h"

typedef struct OrrLibrary OrrLibrary;
typedef void (*OrrLibraryFunction)(void);

/* A library stays loaded until the process ends: graphics drivers do not survive unloading. */
OrrLibrary *orr_library_load(const char *name, OrrError *err);
/* The library if something has loaded it already, else NULL. */
OrrLibrary *orr_library_if_loaded(const char *name);
/* NULL if it has no such function. */
OrrLibraryFunction orr_library_function(OrrLibrary *library, const char *name);

/* Folders among the plugins': of libraries to load if the system has none, and of those that the
 * loader searches first. */
#define ORR_SPARE_LIBRARIES "spare"
#define ORR_LINKED_LIBRARIES "linked"

/* The file of each that is loaded, but for those that any such system has, with its graphics
 * driver. `name` is what it was asked for by. */
void orr_libraries_list(void (*visit)(void *user, const char *name, const char *path), void *user);
/* The file that holds a library's licence, if the system keeps track of that. */
bool orr_library_find_licence(const char *path, OrrPath *out);

/* For a struct of a library's functions, and the list of their names, from one X macro. */
#define ORR_LIBRARY_MEMBER(name) __typeof__(name) *name; /* NOLINT(bugprone-macro-parentheses) */
#define ORR_LIBRARY_NAME(name) #name,
/* Fills such a struct from the library that the system names by this stem and major version. */
#define ORR_LIBRARY_BIND(table, FUNCTIONS, stem, version, err)                                     \
    orr_library_bind(table, (const char *const[]){FUNCTIONS(ORR_LIBRARY_NAME) NULL}, stem,         \
                     version, err)

/* Likewise from one of the engine's own plugins, which hold its C++. */
#define ORR_PLUGIN_BIND(table, FUNCTIONS, name, err)                                               \
    orr_plugin_bind(table, (const char *const[]){FUNCTIONS(ORR_LIBRARY_NAME) NULL}, name, err)

bool orr_plugin_bind(void *table, const char *const *names, const char *name, OrrError *err);
bool orr_library_bind(void *table, const char *const *names, const char *stem, int version,
                      OrrError *err);
