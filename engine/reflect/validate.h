/* Finds mistakes in declarations, before any script can meet them. */
#pragma once
#include "reflect/registry.h"

/* Fails on the first declaration that the engine could not use safely: a missing or repeated name,
 * a missing body, a misplaced default, an incomplete type, a field outside its struct. With
 * `needs_docs`, also on a missing doc or example, or a see-also that names nothing. The error
 * names the declaration. */
bool orr_registry_validate(const OrrRegistry *registry, bool needs_docs, OrrError *err);
