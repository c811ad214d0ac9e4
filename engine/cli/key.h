/* The key that admits clients: from --key, --key-file or ORRERY_KEY. */
#pragma once
#include "cli/options.h"

/* Leaves the key, if there is one, in `options->key`, and nowhere that another process can read. */
bool orr_key_take(OrrOptions *options, OrrError *err);
