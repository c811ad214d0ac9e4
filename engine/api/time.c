/* The scene's clock, timers and tasks. */
#include "api/modules.h"
#include "script/scripts.h"

#include <math.h>
#include <string.h>

ORR_BINDING(get_time) {
    call->results[0].f64 = orr_scripts_clock(call->scripts)->time;
    return true;
}

static const OrrFunction time = {
    .name = "GetTime",
    .call = get_time,
    .doc = "The scene's time: 0 in set-up, and afterwards the sum of every frame's dt.",
    .example = "local cube = CreateCube()\nfunction Update()\n"
               "  cube:SetScale(1 + 0.2 * math.sin(GetTime()))\nend",
    .see = "GetFrame SetTimeScale",
    .results = {ORR_FIELD("seconds", DOUBLE, "This frame's dt included.")},
};

ORR_BINDING(get_frame) {
    call->results[0].integer = orr_scripts_clock(call->scripts)->frame;
    return true;
}

static const OrrFunction frame = {
    .name = "GetFrame",
    .call = get_frame,
    .doc = "The number of this frame.",
    .example = "function Update()\n  if GetFrame() % 60 == 0 then print(\"tick\") end\nend",
    .see = "GetTime",
    .results = {ORR_FIELD("frame", INT, "0 in set-up, then from 1.")},
};

static const OrrLimits scale_limits = {0, 1000};

ORR_BINDING(set_time_scale) {
    orr_scripts_set_time_scale(call->scripts, args[0].f64);
    return true;
}

static const OrrFunction time_scale = {
    .name = "SetTimeScale",
    .call = set_time_scale,
    .doc = "Slows or speeds the scene from the next frame on: dt, time, timers and rotators.",
    .example = "SetTimeScale(0.25) -- slow motion",
    .see = "TimeScale GetTime",
    .params = {ORR_FIELD("scale", DOUBLE,
                         "1 is real time. At 0, Update still runs, with a dt of 0.",
                         .limits = &scale_limits)},
};

static void get_scale(OrrOwner owner, OrrValue *out) {
    out->f64 = orr_scripts_clock(((OrrApi *)owner.data)->scripts)->scale;
}

static bool set_scale(OrrOwner owner, const OrrValue *value, ORR_UNUSED OrrError *err) {
    orr_scripts_set_time_scale(((OrrApi *)owner.data)->scripts, value->f64);
    return true;
}

static const OrrVariable time_scale_variable = {
    .field = ORR_FIELD("TimeScale", DOUBLE,
                       "How fast the scene's time runs. It is one value, shared by every file.",
                       .limits = &scale_limits, .get = get_scale, .set = set_scale),
    .example = "TimeScale = TimeScale / 2",
    .see = "SetTimeScale",
};

static const OrrObjectType timer_type;

#define TIMER_PARAM ORR_FIELD("timer", OBJECT, "The timer or task.", .object = &timer_type)

ORR_BINDING(cancel_timer) {
    orr_call_cancel_timer(call, args[0].object);
    return true;
}

static const OrrFunction cancel = {
    .name = "Cancel",
    .call = cancel_timer,
    .doc = "Ends it. That is harmless if it has ended already.",
    .example = "local alarm = After(5, function() print(\"too late\") end)\nalarm:Cancel()",
    .params = {TIMER_PARAM},
};

static void get_active(OrrOwner owner, OrrValue *out) {
    out->boolean =
        orr_timer_is_active(owner.data) && !orr_timer_has_lost_entity(owner.world, owner.data);
}

static const OrrObjectType timer_type = {
    .name = "Timer",
    .doc =
        "A timer or a task. It ends with its owner, which is the script that started it unless its "
        "options name another.",
    .example = "local blink = Every(0.5, function() print(\"blink\") end)\nprint(blink.active)",
    .see = "After Every StartTask",
    .size = 1, /* Only the scripts' module makes them, and it knows their true size. */
    .fields = &(const OrrField){.name = "active",
                                .type = ORR_TYPE_BOOL,
                                .get = get_active,
                                .doc = "False once it has fired, finished or been cancelled."},
    .field_count = 1,
    .methods = (const OrrFunction *const[]){&cancel},
    .method_count = 1,
};

static const OrrLimits not_negative = {0, INFINITY};

#define SECONDS_PARAM(text) ORR_FIELD("seconds", DOUBLE, text, .limits = &not_negative)
#define ACTION_PARAM(text) ORR_FIELD("action", FUNCTION, text, .signature = "fun()")
#define TIMER_RESULT ORR_FIELD("timer", OBJECT, "To cancel it with.", .object = &timer_type)

enum { OPTION_OWNER, OPTION_UNSCALED };

static const OrrField option_fields[] = {
    [OPTION_OWNER] =
        ORR_FIELD("owner", ANY,
                  "An entity, with which it ends; or `\"scene\"`, to outlast the script "
                  "that starts it.",
                  .flags = ORR_FIELD_OPTIONAL),
    [OPTION_UNSCALED] =
        ORR_FIELD("unscaled", BOOL, "It ignores SetTimeScale, as a pause menu must.",
                  ORR_DEFAULT(.boolean = false)),
};

static const OrrObjectType options_type = {
    .name = "TimerOptions",
    .doc = "A table that says whose a timer or a task is, and which clock it follows.",
    .example = "SetTimeScale(0)\nAfter(1, function() SetTimeScale(1) end, { unscaled = true })",
    .see = "After Every StartTask",
    ORR_FIELDS(option_fields),
};

#define OPTIONS_PARAM ORR_OPTIONS_PARAM("options", options_type, "Its owner and its clock.")

static bool read_owner(OrrCall *call, OrrRef value, OrrEntity *out, OrrError *err) {
    OrrValue owner;
    if (orr_call_convert(call, value, &(OrrField){.type = ORR_TYPE_STRING}, &owner, err) &&
        strcmp(owner.string.text, "scene") == 0)
        return true;
    if (orr_call_convert(call, value, &(OrrField){.type = ORR_TYPE_ENTITY}, &owner, err)) {
        *out = owner.entity;
        return true;
    }
    return ORR_FAIL_IN(err, "the owner is an entity or \"scene\"");
}

/* `args` are the action and the options. */
static bool start(OrrCall *call, OrrTimerKind kind, double seconds, const OrrValue *args,
                  OrrError *err) {
    const OrrValue *owner = orr_record_part(&args[1], option_fields, OPTION_OWNER);
    bool is_unscaled = orr_record_part(&args[1], option_fields, OPTION_UNSCALED)->boolean;
    OrrTimerDesc desc = {kind,        seconds,     args[0].ref,
                         &timer_type, is_unscaled, .has_owner = owner->type};
    return (!desc.has_owner || read_owner(call, owner->ref, &desc.owner, err)) &&
           orr_call_start_timer(call, &desc, &call->results[0], err);
}

ORR_BINDING(start_after) {
    return start(call, ORR_TIMER_AFTER, args[0].f64, &args[1], err);
}

static const OrrFunction after = {
    .name = "After",
    .call = start_after,
    .doc = "Calls a function once, later.",
    .example = "local bubble = CreateSphere()\nAfter(2, function() bubble:Destroy() end)",
    .see = "Every StartTask Timer",
    .params = {SECONDS_PARAM("From now. 0 is the next frame."), ACTION_PARAM("What to do."),
               OPTIONS_PARAM},
    .results = {TIMER_RESULT},
};

ORR_BINDING(start_every) {
    return start(call, ORR_TIMER_EVERY, args[0].f64, &args[1], err);
}

static const OrrFunction every = {
    .name = "Every",
    .call = start_every,
    .doc =
        "Calls a function again and again, without drifting: several times in a frame, if need be.",
    .example = "Every(0.5, function()\n  CreateCube():SetPosition(GetTime() * 3, 0, 0)\nend)",
    .see = "After Timer",
    .params = {SECONDS_PARAM("Between calls, and before the first. 0 is once a frame."),
               ACTION_PARAM("What to do."), OPTIONS_PARAM},
    .results = {TIMER_RESULT},
};

ORR_BINDING(start_task) {
    return start(call, ORR_TIMER_TASK, 0, args, err);
}

static const OrrFunction task = {
    .name = "StartTask",
    .call = start_task,
    .doc = "Runs a function that may Wait, starting at once.",
    .example = "local lamp = CreateSphere()\nStartTask(function()\n  while true do\n"
               "    lamp:SetColor(1, 0, 0)\n    Wait(1)\n    lamp:SetColor(0, 1, 0)\n    Wait(1)\n"
               "  end\nend)",
    .see = "Wait Timer",
    .params = {ACTION_PARAM("The task."), OPTIONS_PARAM},
    .results = {TIMER_RESULT},
};

ORR_BINDING(wait_seconds) {
    return orr_call_wait(call, args[0].f64, err);
}

static const OrrFunction wait = {
    .name = "Wait",
    .call = wait_seconds,
    .doc = "Suspends the running task while the scene goes on.",
    .example = "StartTask(function()\n  print(\"ready\")\n  Wait(1)\n  print(\"go\")\nend)",
    .see = "StartTask",
    .params = {ORR_FIELD("seconds", DOUBLE, "0 is until the next frame.", .limits = &not_negative,
                         ORR_DEFAULT(.f64 = 0))},
};

const OrrModule orr_time_module = {
    .group = "Time",
    .doc =
        "A frame runs: input, timers and tasks, the scene's Update, entities' Updates, rotators, "
        "every LateUpdate, and drawing.",
    .functions = ORR_LIST_OF(OrrFunction, &time, &frame, &time_scale, &after, &every, &task, &wait),
    .types = ORR_LIST_OF(OrrObjectType, &timer_type, &options_type),
    .variables = ORR_LIST_OF(OrrVariable, &time_scale_variable),
};
