/* Printing, quitting and restarting. */
#include "api/modules.h"

ORR_BINDING(print_values) {
    OrrString *parts = orr_call_scratch(call, call->arg_count, sizeof *parts, err);
    if (!parts)
        return false;
    for (size_t i = 0; i < call->arg_count; i++)
        parts[i] = orr_call_to_string(call, &args[i]);
    return orr_call_print(call, parts, call->arg_count, err);
}

#define VALUES_PARAM ORR_FIELD("values", ANY, "Anything.", .flags = ORR_FIELD_VARIADIC)

static const OrrFunction print = {
    .name = "print",
    .call = print_values,
    .doc = "Writes a line to standard output, with tabs between the values. Control characters are "
           "written as `\\x1b`, so text cannot drive the terminal.",
    .example = "print(\"at\", Vec3(1, 2, 3))",
    .see = "printStuff",
    .params = {VALUES_PARAM},
};

static const OrrFunction print_stuff = {
    .name = "printStuff",
    .call = print_values,
    .doc = "The same as print.",
    .example = "printStuff(\"entities:\", GetEntityCount())",
    .see = "print",
    .params = {VALUES_PARAM},
};

enum { RESTART = -1 }; /* In place of an exit status. */

/* A set-up forgets what the scene before it has asked for. */
static void end_scene(const OrrSideEffect *effect) {
    const OrrApi *api = effect->user;
    if ((uint64_t)effect->numbers[1] != api->set_ups)
        return;
    if (effect->numbers[0] == RESTART) {
        api->frame->wants_restart = true;
    } else {
        api->frame->wants_quit = true;
        api->frame->quit_status = (int)effect->numbers[0];
    }
}

static bool post_ending(OrrApi *api, int64_t status) {
    orr_side_effects_post(api->side_effects,
                          (OrrSideEffect){ORR_SIDE_EFFECT_ACTION, end_scene, api,
                                          .numbers = {status, (int64_t)api->set_ups}});
    return true;
}

ORR_BINDING(request_quit) {
    return post_ending(orr_api(call), args[0].integer);
}

static const OrrFunction quit = {
    .name = "Quit",
    .call = request_quit,
    .doc = "Ends the program after this frame.",
    .example = "After(10, Quit)",
    .see = "Restart",
    .params = {ORR_FIELD("status", INT, "The program's exit status.", ORR_RANGE(0, 255),
                         ORR_DEFAULT(.integer = 0))},
};

ORR_BINDING(declare_tweak) {
    return orr_call_tweak(call, args, &call->results[0], err);
}

#define LIMIT_PARAM(which, text) ORR_FIELD(which, ANY, text, .flags = ORR_FIELD_OPTIONAL)

static const OrrFunction tweak = {
    .name = "Tweak",
    .call = declare_tweak,
    .doc =
        "A value that has a control in the window. Moving it is an edit, which reaches the scene "
        "as a save would; \"Write to script\" then makes it the default.",
    .example = "local height = Tweak(\"height\", 1.5, 0, 4)\nlocal ball = CreateSphere()\n"
               "ball:SetPosition(0, height, 0)\nball:SetColor(Tweak(\"paint\", \"#e8a33d\"))",
    .see = "AttachScript",
    .params = {ORR_FIELD("name", STRING, "One name is one value, in every file."),
               ORR_FIELD("default", ANY, "A number, a boolean, a colour or a vector."),
               LIMIT_PARAM("min", "The least for a number, or for each part of a vector."),
               LIMIT_PARAM("max", "The most. If all three are integers, and 5 or more apart, the "
                                  "slider moves in whole steps.")},
    .results = {ORR_FIELD("value", ANY, "Where the user has moved it, or else the default.")},
};

ORR_BINDING(request_restart) {
    return post_ending(orr_api(call), RESTART);
}

static const OrrFunction restart = {
    .name = "Restart",
    .call = request_restart,
    .doc = "After this frame, starts the scene afresh: a blank world, new globals, time 0.",
    .example = "After(30, Restart)",
    .see = "ClearScene Quit",
};

static const OrrConstant version = {
    .name = "ORRERY_VERSION",
    .doc = "The engine's version, as major.minor.patch.",
    .example = "print(\"Orrery \" .. ORRERY_VERSION)",
    .value = {.type = ORR_TYPE_STRING, .string = {ORR_VERSION, sizeof ORR_VERSION - 1}},
};

const OrrModule orr_general_module = {
    .group = "General",
    .doc = "Output, and the scene as a whole.",
    .functions =
        ORR_LIST_OF(OrrFunction, &print, &print_stuff, &orr_api_help, &tweak, &quit, &restart),
    .constants = ORR_LIST_OF(OrrConstant, &version),
};
