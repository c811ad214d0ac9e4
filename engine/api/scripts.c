/* Attaching scripts, and reaching one from another. */
#include "script/scripts.h"
#include "api/modules.h"

ORR_BINDING(attach_script) {
    return orr_call_attach(call, args[0].entity, args[1].string.text, &args[2], &call->results[0],
                           err);
}

static const OrrFunction attach = {
    .name = "AttachScript",
    .call = attach_script,
    .doc =
        "Gives an entity a script, with a `self` table of its own. Its Init runs at once, and its "
        "Update from the next frame on. An error in it pauses that instance alone.",
    .example = "AttachScript(CreateCube(), \"bob.lua\", { height = 2 })",
    .see = "GetScript DetachScript Send",
    .params = {ORR_ENTITY_PARAM("The entity to give it to."),
               ORR_FIELD("path", STRING,
                         "The script's file. An entity may have one script of each stem (`bob`)."),
               ORR_FIELD("properties", TABLE,
                         "Values for `self`, checked against the script's `Properties`.",
                         .flags = ORR_FIELD_OPTIONAL)},
    .results = {ORR_FIELD("self", TABLE, "The instance's table.")},
};

ORR_BINDING(detach_script) {
    return orr_call_detach(call, args[0].entity, args[1].string.text, err);
}

static const OrrFunction detach = {
    .name = "DetachScript",
    .call = detach_script,
    .doc = "Takes a script from an entity, after its OnDestroy. Its timers and tasks end.",
    .example =
        "local cube = CreateCube()\ncube:AttachScript(\"bob.lua\")\ncube:DetachScript(\"bob\")",
    .see = "AttachScript OnDestroy",
    .params = {ORR_ENTITY_PARAM("The entity that has it."),
               ORR_FIELD("name", STRING, "The stem of the script's file.")},
};

ORR_BINDING(get_script) {
    const char *name = args[1].type ? args[1].string.text : NULL;
    orr_call_get_script(call, args[0].entity, name, &call->results[0]);
    return true;
}

static const OrrFunction script = {
    .name = "GetScript",
    .call = get_script,
    .doc = "The `self` of a script on an entity.",
    .example = "local cube = CreateCube()\ncube:AttachScript(\"bob.lua\")\n"
               "GetScript(cube, \"bob\").height = 3",
    .see = "AttachScript Send GetSceneScript",
    .params = {ORR_ENTITY_PARAM("The entity that has it."),
               ORR_FIELD("name", STRING,
                         "The stem of the script's file. Absent: the first one attached.",
                         .flags = ORR_FIELD_OPTIONAL)},
    .results = {ORR_FIELD("self", TABLE, "Nil if it has no such script.",
                          .flags = ORR_FIELD_NULLABLE)},
};

ORR_BINDING(get_scene_script) {
    orr_call_get_scene_script(call, &call->results[0]);
    return true;
}

static const OrrFunction scene_script = {
    .name = "GetSceneScript",
    .call = get_scene_script,
    .doc = "The scene script's globals. Each file has its own, so this is how others reach them.",
    .example = "score = 0\nGetSceneScript().score = 10",
    .see = "GetScript require",
    .results = {ORR_FIELD("globals", TABLE, "The table itself.")},
};

ORR_BINDING(send_message) {
    orr_call_send(call, args[0].entity, args[1].string.text, &args[2], call->arg_count - 2,
                  &call->results[0]);
    return true;
}

static const OrrFunction send = {
    .name = "Send",
    .call = send_message,
    .doc = "Calls a function, at once, in each of an entity's scripts that has it. An error there "
           "pauses that script, not the sender.",
    .example = "local cube = CreateCube()\nSend(cube, \"Hit\", 10) -- function Hit(self, damage)",
    .see = "GetScript",
    .params = {ORR_ENTITY_PARAM("The entity to tell."),
               ORR_FIELD("functionName", STRING, "The function to call."),
               ORR_FIELD("values", ANY, "Its arguments, after `self`.",
                         .flags = ORR_FIELD_VARIADIC)},
    .results = {ORR_FIELD("result", ANY, "The last result that was not nil, if any.")},
};

ORR_BINDING(require_module) {
    return orr_call_require(call, args[0].string.text, &call->results[0], err);
}

static const OrrFunction require = {
    .name = "require",
    .call = require_module,
    .doc = "Loads a module, once: every file that asks gets the same value.",
    .example = "local noise = require(\"noise\")\nprint(noise.perlin(0.3, 1.7))",
    .see = "GetSceneScript",
    .params = {ORR_FIELD("name", STRING,
                         "`\"ai.flock\"` or `\"ai/flock\"` is the file ai/flock.lua.")},
    .results = {ORR_FIELD("module", ANY, "What the file returned, or true.")},
};

ORR_BINDING(load_scene) {
    return orr_call_load_scene(call, &args[0], &args[1], &call->results[0].entity, err);
}

#define SCENE_ARGS_PARAM(text) ORR_FIELD("args", ANY, text, .flags = ORR_FIELD_OPTIONAL)
#define SCENE_ROOT_RESULT ORR_FIELD("root", ENTITY, "Holds all that it makes.")

static const OrrFunction load_function = {
    .name = "LoadScene",
    .call = load_scene,
    .doc = "The same for a function.",
    .example = "LoadScene(function(count)\n  for x = 1, count do CreateCube():SetPosition(2 * x, "
               "0, 0) end\nend, 3)",
    .params = {ORR_FIELD("build", FUNCTION, "The set-up.", .signature = "fun(args: any)"),
               SCENE_ARGS_PARAM("For it.")},
    .results = {SCENE_ROOT_RESULT},
};

static const OrrFunction load = {
    .name = "LoadScene",
    .call = load_scene,
    .doc =
        "Loads a level: a set-up that saves reach, and that the editor lays out, whenever it runs. "
        "GetScript(root) is its globals. Destroy(root) unloads it, and the settings that it chose "
        "go back. A failure leaves nothing.",
    .example = "local level = LoadScene(function() CreateCube() end) -- or \"level1.lua\"\n"
               "After(2, function() Destroy(level) end)",
    .see = "Spawn Destroy GetScript",
    .params = {ORR_FIELD("path", STRING, "A .lua or a .scene.json. A pair is one scene."),
               SCENE_ARGS_PARAM("For its Init.")},
    .results = {SCENE_ROOT_RESULT},
    .overload = &load_function,
};

const OrrModule orr_scripts_module = {
    .group = "Scripts",
    .doc = "A path is relative to the file that names it, then to the scene's folder, then to the "
           "engine's scripts and assets. In an entity script, every callback takes `self` first.",
    .functions =
        ORR_LIST_OF(OrrFunction, &attach, &detach, &script, &scene_script, &send, &require, &load),
    .callbacks =
        ORR_LIST_OF(OrrCallback, &orr_init_callback, &orr_update_callback,
                    &orr_late_update_callback, &orr_destroy_callback, &orr_reload_callback),
};
