/* The Net component, and the hidden setting that names the script that clients run. */
#include "scene/components/components.h"

static const OrrChoice scopes[] = {
    [ORR_SCOPE_DISTANCE] = {"distance", "Clients see it while it is near their scope object."},
    [ORR_SCOPE_ALWAYS] = {"always", "Every client sees it, and the rest of its hierarchy."},
    [ORR_SCOPE_NEVER] = {"never", "It and its descendants stay on the server."},
};

static const OrrEnum scope_enum = ORR_ENUM("Scope", scopes, "Which clients see an entity.");

static const OrrField fields[] = {
    ORR_MEMBER(OrrNet, scope, "scope", ENUM, "Which clients see it.", .choices = &scope_enum),
    ORR_MEMBER(
        OrrNet, priority, "priority", FLOAT,
        "When a client's rate is too low for every change, one of priority 2 is sent twice as "
        "often. A top-level entity's holds for the descendants that have no Net.",
        ORR_RANGE(0, 1e6)),
};

const OrrComponentType orr_net_type = {
    .name = "Net",
    .doc = "How a server shares an entity with its clients. One that lacks it has its defaults.",
    .example =
        "local sun = CreateLight(\"directional\")\nAddComponent(sun, \"Net\").scope = \"always\"",
    .see = "SetScopeObject",
    .size = sizeof(OrrNet),
    .defaults = &(const OrrNet){.priority = 1},
    ORR_FIELDS(fields),
};

/* The script is kept in a field, so that a reload and a rewind treat it as they do any other. */
const OrrComponentType orr_client_script_type = {
    .name = "ClientScript",
    .primary = &orr_render_type,
    .size = sizeof(OrrAssetId),
    .defaults = &(const OrrAssetId){0},
    .fields = &(const OrrField){.name = "file", .type = ORR_TYPE_INT},
    .field_count = 1,
};
