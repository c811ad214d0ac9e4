/* The values of fields as scene and template files write them. */
#pragma once
#include "asset/store.h"
#include "asset/text/json.h"
#include "reflect/declare.h"

/* Whether files give a field of this type by name: an asset's, or an entity's path. */
bool orr_type_is_named(OrrType type);
const OrrAssetKind *orr_asset_kind_of(const OrrField *field);
/* Whether files can set the field. */
bool orr_field_is_saved(const OrrField *field);

/* Reads and checks a value. One that is given by name comes as a string, which `json` owns. */
bool orr_value_from_json(const OrrField *field, json_t *json, OrrValue *out, OrrError *err);
/* The reverse. It returns a new reference, or NULL for a value that files cannot hold. */
json_t *orr_value_to_json(const OrrField *field, const OrrValue *value);
