/* The program's commands. Each returns its exit status. */
#pragma once
#include "cli/options.h"
#include "runtime/engine.h"

int orr_command_run(const OrrOptions *given);
int orr_command_demos(const OrrOptions *options);
int orr_command_new(const OrrOptions *options);
int orr_command_check(const OrrOptions *options);
int orr_command_export(const OrrOptions *options);
int orr_command_api(const OrrOptions *options);

/* Reports an error that ends the program, and returns the status for it. */
int orr_cli_fail(const OrrError *err);
/* An engine with the scene open, but not yet set up. With no scene, it has the gallery. */
OrrEngine *orr_cli_open(const OrrOptions *options, const char *scene, OrrError *err);
/* Whether that is how the scene, which may be NULL, would be opened. */
bool orr_cli_is_demo(const OrrOptions *options, const char *scene, OrrPath *script);

/* Each finds a script. The gallery's leaves the name of a demo in its global `Demo`, and quits. */
bool orr_demo_find(const char *name, OrrPath *out);
bool orr_gallery_find(OrrPath *out, OrrError *err);
/* Appends to the error a close name among the demos, or in `folder`, which may be NULL. */
void orr_demo_suggest(const char *wrong, const char *folder, OrrError *err);
