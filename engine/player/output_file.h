/* A file that is written bit by bit, and takes its name only once it is whole. So a failure leaves
 * an older file of that name as it was. */
#pragma once
#include "platform/files.h"

typedef struct OrrOutputFile {
    const char *name; /* As the user gave it. */
    OrrPath path;
    OrrPath partial; /* What to write. It is absolute, so never an option or a URL. */
} OrrOutputFile;

bool orr_output_file_open(OrrOutputFile *file, const char *name, OrrError *err);
bool orr_output_file_keep(OrrOutputFile *file, OrrError *err);
void orr_output_file_close(OrrOutputFile *file);
/* False for a pipe or a device, which is written to as it is. */
bool orr_output_file_is_apart(const OrrOutputFile *file);
