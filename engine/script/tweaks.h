/* Tweaks: named values that scripts declare, and that the user moves. A moved value is kept in the
 * "tweaks" of a scene file: the main scene's, or else that of a level that is loaded. */
#pragma once
#include "scene/document/document.h"
#include "script/scripts.h"

enum { ORR_MAX_TWEAKS = 1000, ORR_LONGEST_TWEAK_NAME = 100 };

typedef struct OrrTweak {
    char name[ORR_LONGEST_TWEAK_NAME + 1];
    OrrValue fallback; /* A double, a boolean, a colour or a vector. */
    OrrLimits limits;  /* Infinite if it has none. */
    bool is_whole;     /* Its default and its limits were all given as integers. */
    OrrAssetId file;
    uint32_t line;
    uint64_t warned_of; /* A hash of the moved value that did not fit it. */
} OrrTweak;

/* Its field points into it. */
OrrField orr_tweak_field(const OrrTweak *tweak);

/* Where a value has been moved to. */
typedef struct OrrMovedTweak {
    json_t *json; /* NULL if it has not been. */
    const OrrDocument *document;
    OrrEntity scene;
} OrrMovedTweak;

OrrMovedTweak orr_scripts_moved_tweak(const OrrScripts *scripts, const char *name);
/* What Tweak would return. False, with its default, if the moved value does not fit it. */
bool orr_scripts_tweak_value(const OrrScripts *scripts, const OrrTweak *tweak, OrrValue *out,
                             OrrError *err);

typedef ORR_ARRAY(OrrTweak) OrrTweakList;

/* Those that have been declared, by file and line. The caller frees the items. */
OrrTweakList orr_scripts_tweaks(OrrScripts *scripts);
bool orr_scripts_have_tweaks(const OrrScripts *scripts);
/* For when its script has been rewritten, since a paused scene may not declare it again. */
void orr_scripts_set_tweak_default(OrrScripts *scripts, const char *name, const OrrValue *value);
