/* Finds faults in a scene's files without running them, so in code that never runs too: syntax
 * errors, unknown globals, and literal paths that lead to no usable file. */
#pragma once
#include "script/scripts.h"

/* More are of no use to a reader. A file's unknown globals stop at one more than this. */
enum { ORR_MAX_FINDINGS = 1000 };

typedef struct OrrLinter {
    void *user;
    /* Told of each script that is free of syntax errors. */
    void (*on_file)(void *user, const OrrAsset *source);
    /* `message` starts "file:line: ". `subject` is a part of it, which the same fault would also
     * have in its message if it were met while running. */
    void (*on_fault)(void *user, const char *message, const char *subject);
    bool follows_shipped;     /* The scripts that ship with the engine are inspected too. */
    const OrrAssetId *others; /* More scripts to inspect. */
    size_t other_count;
} OrrLinter;

/* Inspects the scene's script, the scripts that its set-up has loaded, and those that any of these
 * name by a literal path. */
void orr_scripts_inspect(OrrScripts *scripts, OrrAssetId scene, const OrrLinter *inspector);
