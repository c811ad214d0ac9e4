/* The files that an export will hold. All are listed before any is written. */
#pragma once
#include "cli/export/manifest.h"

typedef enum OrrCopyKind {
    ORR_COPY_PLAIN,
    ORR_COPY_PROGRAM,
    ORR_COPY_WINDOWED, /* A program for Windows, which is to open no console. */
    ORR_COPY_ASSET,    /* It is converted now, if reading it would need another program. */
} OrrCopyKind;

typedef struct OrrCopy {
    char *from, *name;
    OrrCopyKind kind;
} OrrCopy;

typedef ORR_ARRAY(OrrCopy) OrrExportPlan;

/* The first copy of a name is the one that counts. */
void orr_export_plan_add(OrrExportPlan *plan, const char *from, const char *folder,
                         const char *name, OrrCopyKind kind);
/* All that is in or below one of the player's folders, but for the demos and their tools. */
void orr_export_plan_add_folder(OrrExportPlan *plan, const char *from, const char *to);
void orr_export_plan_free(OrrExportPlan *plan);

/* What the scene's folder holds for its players. `out` is where the export goes. */
bool orr_export_plan_add_project(OrrExportPlan *plan, const char *project, const char *out,
                                 bool (*is_stub)(const char *path), OrrError *err);
/* The program, named `name`, and what it needs. For Linux, nothing may have been loaded yet. */
bool orr_export_plan_add_player(OrrExportPlan *plan, const char *target, const char *name,
                                OrrError *err);
bool orr_export_plan_check_for_windows(const OrrExportPlan *plan, OrrError *err);

/* Writes into a folder that is absent or empty, or else in place of `old`, the export that is
 * there. It fills in the manifest's files, and adds their size to `bytes`. */
bool orr_export_plan_write(const OrrExportPlan *plan, const char *folder, const OrrManifest *old,
                           OrrManifest *manifest, size_t *bytes, OrrError *err);
