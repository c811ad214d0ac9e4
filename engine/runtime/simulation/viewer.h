/* A model or a template that is given as the scene is shown by a script, so it reloads and rewinds
 * like any. */
#pragma once
#include "asset/store.h"

/* Reads the file, which is in the scene's folder, and adds that script as a text. */
bool orr_viewer_write(OrrAssets *assets, const char *path, OrrAssetId *script, OrrError *err);
