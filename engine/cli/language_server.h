/* Asks lua-language-server about a scene's scripts. */
#pragma once
#include "asset/asset.h"

/* Does nothing if the server is not on PATH. The server works on copies in a temporary folder, so
 * it writes nothing in the project and never reads its .luarc.json, which could name a plugin to
 * run. Each finding starts "file:line: ". */
bool orr_language_server_check(const OrrAsset *const *sources, size_t count,
                               void (*on_finding)(void *user, const char *message), void *user,
                               OrrError *err);
