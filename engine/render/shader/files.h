/* The engine's shaders as they were on disk at one moment. Programs are built from this, so a
 * variant that is first needed while a file is half edited still gets text that works. */
#pragma once
#include "core/memory.h"

typedef struct OrrShaderFile {
    char *name, *path;
    OrrBytes text;
} OrrShaderFile;

/* Zeroed is empty. */
typedef struct OrrShaderFiles {
    ORR_ARRAY(OrrShaderFile) files;
    uint64_t hash;
} OrrShaderFiles;

/* Reads every shader in the folder and its subfolders. One that cannot be read is left out. */
OrrShaderFiles orr_shader_files_read(const char *folder);
const OrrShaderFile *orr_shader_files_find(const OrrShaderFiles *files, const char *name);
void orr_shader_files_free(OrrShaderFiles *files);
