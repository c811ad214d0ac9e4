/* What other engines call our functions and fields, for "did you mean". */
#pragma once
#include "core/suggest.h"

/* As orr_suggest_offer, for a name in the script API. */
void orr_suggest_api_name(OrrSuggestion *suggestion, const char *candidate);
