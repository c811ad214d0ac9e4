/* The panel of frame times and of each script's cost. */
#pragma once
#include "editor/context/state.h"

typedef struct OrrProfile OrrProfile;

OrrProfile *orr_profile_create(OrrEditor *editor);
void orr_profile_destroy(OrrProfile *profile);

/* Its part of a pass in which it is on show. */
void orr_profile_run(OrrProfile *profile, OrrRect rect);
/* Call it once a frame, and as the editor closes. Scripts are measured only if it has been on show
 * since the last call. */
void orr_profile_update(OrrProfile *profile);
