/* The program's commands. Each returns its exit status. */
#pragma once
#include "cli/options.h"
#include "runtime/engine.h"

int orr_command_run(const OrrOptions *options);
int orr_command_demos(const OrrOptions *options);
int orr_command_new(const OrrOptions *options);
int orr_command_check(const OrrOptions *options);
int orr_command_api(const OrrOptions *options);

/* Reports an error that ends the program, and returns the status for it. */
int orr_cli_fail(const OrrError *err);
/* An engine with the operand open as its scene, but not yet set up. */
OrrEngine *orr_cli_open(const OrrOptions *options, OrrError *err);

/* Finds the folder of a demo. If there is none, a name that is close is appended to the error. */
bool orr_demo_find(const char *name, OrrPath *out, OrrError *err);
