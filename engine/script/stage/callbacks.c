/* The declarations of the callbacks that this module calls by itself. */
#include "reflect/field.h"
#include "script/scripts.h"

#define DT_PARAM ORR_FIELD("dt", DOUBLE, "The time since the last frame.", .unit = "s")

const OrrCallback orr_init_callback = {
    .name = "Init",
    .doc =
        "Sets the scene or the entity up. The scene script's runs after its top level; an entity "
        "script's, inside AttachScript.",
    .example = "function Init()\n  CreateMonkey():SetColor(\"#e8a33d\")\nend",
    .see = "Update AttachScript",
};

const OrrCallback orr_update_callback = {
    .name = "Update",
    .doc =
        "Runs every frame: the scene script's first, then entity scripts' in the order attached.",
    .example = "local cube = CreateCube()\nfunction Update(dt)\n"
               "  cube:SetPosition(0, math.sin(GetTime()), 0)\nend",
    .see = "LateUpdate Every",
    .params = {DT_PARAM},
};

const OrrCallback orr_late_update_callback = {
    .name = "LateUpdate",
    .doc = "Runs every frame, after every Update and the rotators: the place to follow something.",
    .example = "local camera, ball = CreateCamera(), CreateSphere()\ncamera:SetPosition(0, 2, 5)\n"
               "function LateUpdate(dt)\n  camera:LookAt(ball:GetWorldPosition())\nend",
    .see = "Update",
    .params = {DT_PARAM},
};

const OrrCallback orr_destroy_callback = {
    .name = "OnDestroy",
    .doc = "Runs just before an entity script's entity is destroyed or the script is detached, and "
           "in the scene script before the scene restarts or ends.",
    .example = "function OnDestroy()\n  print(\"goodbye\")\nend",
    .see = "Destroy DetachScript",
};

const OrrCallback orr_reload_callback = {
    .name = "OnReload",
    .doc = "Runs in every script once a save has been applied.",
    .example = "function OnReload()\n  print(\"reloaded at\", GetTime())\nend",
    .see = "Init",
};
