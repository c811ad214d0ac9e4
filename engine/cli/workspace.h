/* What a text editor needs in a folder to understand Orrery's scripts and scene files. */
#pragma once
#include "core/log.h"
#include "platform/files.h"

/* Writes .luarc.json if there is none, and stubs/: the engine's definitions, and copies of the
 * modules that ship with it. Of files that exist, it replaces only those marked as generated.
 * `log` is told what it wrote and what it kept. */
bool orr_workspace_write(const char *folder, const OrrLog *log, OrrError *err);
/* Likewise, the schema of scenes and templates, and settings that point VS Code at it. */
bool orr_workspace_write_schema(const char *folder, const OrrLog *log, OrrError *err);

/* Writes a file, and the folders above it, unless it exists and is not marked as generated. */
bool orr_workspace_add(const char *folder, const char *name, const char *text, size_t length,
                       const OrrLog *log, OrrError *err);
/* Whether the file says that Orrery wrote it, as the editor stubs do. */
bool orr_workspace_is_generated(const char *path);
