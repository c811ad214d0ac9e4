/* Private to scene/. Checks a parsed scene file or template against the format. */
#pragma once
#include "scene/document/document.h"

/* Also lists and numbers its nodes. A key that is not known adds a warning, and is no error. */
bool orr_document_check(OrrDocument *document, const OrrWorld *world, OrrError *err);
