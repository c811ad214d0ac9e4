/* What rays share with clicks, and with a feature's queries. */
#pragma once
#include "api/modules.h"

enum { ORR_HIT_FIELDS = 4, ORR_MAX_IGNORED = 1000 };

extern const OrrFunction orr_api_raycast;
extern const OrrObjectType orr_hit_type, orr_query_options_type;

OrrValue orr_hit_value(const OrrHit *hit, OrrValue items[ORR_HIT_FIELDS]);
/* From a QueryOptions, which may have been left out. */
bool orr_api_read_filter(OrrCall *call, const OrrValue *options, OrrQueryFilter *out,
                         OrrError *err);
