/* Keys, the mouse and gamepads. */
#include "api/raycast.h"
#include "scene/query/query.h"
#include "script/scripts.h"

#define KEY_CHOICE(constant, name, doc) {name, doc "."},
static const OrrChoice keys[] = {ORR_KEYS(KEY_CHOICE)};

const OrrEnum orr_key_enum =
    ORR_ENUM("Key", keys, "A key, by what the user's layout prints on it.");

static const OrrChoice buttons[] = {[ORR_BUTTON_LEFT] = {"left", "The main button."},
                                    [ORR_BUTTON_RIGHT] = {"right", "The second button."},
                                    [ORR_BUTTON_MIDDLE] = {"middle", "The wheel, pressed."}};

const OrrEnum orr_button_enum = ORR_ENUM("MouseButton", buttons, "A button of the mouse.");

static const OrrChoice pad_buttons[] = {ORR_PAD_BUTTONS(KEY_CHOICE)};
static const OrrChoice pad_axes[] = {ORR_PAD_AXES(KEY_CHOICE)};

const OrrEnum orr_pad_button_enum =
    ORR_ENUM("GamepadButton", pad_buttons, "A button of a gamepad, by its place on an Xbox one.");

const OrrEnum orr_pad_axis_enum =
    ORR_ENUM("GamepadAxis", pad_axes, "A direction of a stick, or a trigger.");

#define KEY_PARAM ORR_FIELD("key", ENUM, "As \"w\" or \"space\".", .choices = &orr_key_enum)
#define BUTTON_PARAM ORR_FIELD("button", ENUM, "Which button.", .choices = &orr_button_enum)

static const OrrFrameInput *input_of(const OrrCall *call) {
    return &orr_api(call)->frame->input;
}

ORR_BINDING(is_key_down) {
    call->results[0].boolean = orr_keys_have(input_of(call)->devices.down, args[0].choice);
    return true;
}

static const OrrFunction key_down = {
    .name = "IsKeyDown",
    .call = is_key_down,
    .doc = "Whether a key is being held.",
    .example = "local cube = CreateCube()\nfunction Update(dt)\n  if IsKeyDown(\"right\") then\n"
               "    cube:SetPosition(cube:GetPosition() + Vec3(dt, 0, 0))\n  end\nend",
    .see = "WasKeyPressed OnKey",
    .params = {KEY_PARAM},
    .results = {ORR_FIELD("isDown", BOOL, "As this frame began.")},
};

ORR_BINDING(was_key_pressed) {
    call->results[0].boolean = orr_keys_have(input_of(call)->devices.pressed, args[0].choice);
    return true;
}

static const OrrFunction key_pressed = {
    .name = "WasKeyPressed",
    .call = was_key_pressed,
    .doc = "Whether a key went down since the last frame, however briefly.",
    .example = "function Update()\n  if WasKeyPressed(\"r\") then Restart() end\nend",
    .see = "IsKeyDown OnKey",
    .params = {KEY_PARAM},
    .results = {ORR_FIELD("wasPressed", BOOL, "True for one frame.")},
};

ORR_BINDING(is_mouse_down) {
    call->results[0].boolean = input_of(call)->devices.buttons_down >> args[0].choice & 1;
    return true;
}

static const OrrFunction mouse_down = {
    .name = "IsMouseDown",
    .call = is_mouse_down,
    .doc = "Whether a button of the mouse is being held.",
    .example = "local ball = CreateSphere()\nfunction Update()\n"
               "  ball:SetScale(IsMouseDown(\"left\") and 0.9 or 1)\nend",
    .see = "GetMouse OnClick",
    .params = {BUTTON_PARAM},
    .results = {ORR_FIELD("isDown", BOOL, "As this frame began.")},
};

ORR_BINDING(was_mouse_pressed) {
    call->results[0].boolean = input_of(call)->devices.buttons_pressed >> args[0].choice & 1;
    return true;
}

static const OrrFunction mouse_pressed = {
    .name = "WasMousePressed",
    .call = was_mouse_pressed,
    .doc = "Whether a button of the mouse went down since the last frame, however briefly.",
    .example = "function Update()\n  if WasMousePressed(\"left\") then print(GetMouse()) end\nend",
    .see = "IsMouseDown OnClick",
    .params = {BUTTON_PARAM},
    .results = {ORR_FIELD("wasPressed", BOOL, "True for one frame.")},
};

ORR_BINDING(get_typed) {
    call->results[0] = orr_string_value(input_of(call)->devices.text);
    return true;
}

ORR_BINDING(take_mouse) {
    orr_api(call)->frame->is_mouse_taken = true;
    return true;
}

const OrrFunction *const orr_api_internals[] = {
    &(const OrrFunction){"typed", .call = get_typed, .results = {{.type = ORR_TYPE_STRING}}},
    &(const OrrFunction){"takeMouse", .call = take_mouse}, NULL};

ORR_BINDING(get_mouse) {
    for (int i = 0; i < 2; i++)
        call->results[i].f32 = input_of(call)->devices.mouse[i];
    return true;
}

static const OrrFunction mouse = {
    .name = "GetMouse",
    .call = get_mouse,
    .doc = "Where the mouse is in the picture. During a drag it may be outside.",
    .example = "function Update()\n  local x, y = GetMouse()\n  DrawText(\"here\", x + 12, y)\nend",
    .see = "GetMouseMotion GetMouseRay IsMouseDown",
    .results = {ORR_FIELD("x", FLOAT, "From the left.", .unit = "pixels"),
                ORR_FIELD("y", FLOAT, "From the top.", .unit = "pixels")},
};

ORR_BINDING(get_mouse_motion) {
    for (int i = 0; i < 2; i++)
        call->results[i].f32 = input_of(call)->devices.mouse_moved[i];
    return true;
}

static const OrrFunction mouse_motion = {
    .name = "GetMouseMotion",
    .call = get_mouse_motion,
    .doc = "How far the mouse has moved since the last frame.",
    .example = "local monkey, angle = CreateMonkey(), 0\nfunction Update()\n"
               "  angle = angle + GetMouseMotion()\n  monkey:SetRotation(0, angle, 0)\nend",
    .see = "GetMouse",
    .results = {ORR_FIELD("x", FLOAT, "To the right.", .unit = "pixels"),
                ORR_FIELD("y", FLOAT, "Down.", .unit = "pixels")},
};

ORR_BINDING(get_mouse_wheel) {
    call->results[0].f32 = input_of(call)->devices.wheel;
    return true;
}

static const OrrFunction mouse_wheel = {
    .name = "GetMouseWheel",
    .call = get_mouse_wheel,
    .doc = "How far the wheel has turned since the last frame.",
    .example = "local cube, size = CreateCube(), 1\nfunction Update()\n"
               "  size = size * 1.1 ^ GetMouseWheel()\n  cube:SetScale(size)\nend",
    .see = "GetMouseMotion",
    .results = {ORR_FIELD("notches", FLOAT, "Away from the user.")},
};

#define PAD_BUTTON_PARAM                                                                           \
    ORR_FIELD("button", ENUM, "As \"a\" or \"start\".", .choices = &orr_pad_button_enum)
#define PAD_PARAM                                                                                  \
    ORR_FIELD("pad", INT, "Which one, as they were plugged in.", ORR_RANGE(1, ORR_PAD_COUNT),      \
              ORR_DEFAULT(.integer = 1))

ORR_BINDING(is_pad_down) {
    call->results[0].boolean =
        input_of(call)->devices.pads[args[1].integer - 1].buttons >> args[0].choice & 1;
    return true;
}

static const OrrFunction pad_down = {
    .name = "IsGamepadDown",
    .call = is_pad_down,
    .doc = "Whether a button of a gamepad is being held.",
    .example = "local ball = CreateSphere()\nfunction Update()\n"
               "  ball:SetScale(IsGamepadDown(\"a\") and 0.9 or 1)\nend",
    .see = "WasGamepadPressed GetGamepadAxis IsKeyDown",
    .params = {PAD_BUTTON_PARAM, PAD_PARAM},
    .results = {ORR_FIELD("isDown", BOOL, "False with no such gamepad.")},
};

ORR_BINDING(was_pad_pressed) {
    const OrrFrameState *frame = orr_api(call)->frame;
    int64_t pad = args[1].integer - 1;
    call->results[0].boolean =
        (frame->input.devices.pads[pad].buttons & ~frame->pad_buttons_before[pad]) >>
            args[0].choice &
        1;
    return true;
}

static const OrrFunction pad_pressed = {
    .name = "WasGamepadPressed",
    .call = was_pad_pressed,
    .doc = "Whether a button of a gamepad went down since the last frame.",
    .example = "local ball = CreateSphere()\nfunction Update()\n"
               "  if WasGamepadPressed(\"a\") then ball:Emit(30) end\nend",
    .see = "IsGamepadDown WasKeyPressed",
    .params = {PAD_BUTTON_PARAM, PAD_PARAM},
    .results = {ORR_FIELD("wasPressed", BOOL, "True for one frame.")},
};

ORR_BINDING(get_pad_axis) {
    call->results[0].f32 = input_of(call)->devices.pads[args[1].integer - 1].axes[args[0].choice];
    return true;
}

static const OrrFunction pad_axis = {
    .name = "GetGamepadAxis",
    .call = get_pad_axis,
    .doc = "Where a stick or a trigger is. A stick within 15% of the middle reads as 0.",
    .example = "local cube = CreateCube()\nfunction Update()\n"
               "  cube:SetPosition(GetGamepadAxis(\"leftx\"), 0, GetGamepadAxis(\"lefty\"))\nend",
    .see = "IsGamepadDown",
    .params = {ORR_FIELD("axis", ENUM, "As \"leftx\".", .choices = &orr_pad_axis_enum), PAD_PARAM},
    .results = {ORR_FIELD("value", FLOAT, "0 with no such gamepad.")},
};

ORR_BINDING(get_mouse_ray) {
    call->results[0] = orr_vec3_value(input_of(call)->ray_origin);
    call->results[1] = orr_vec3_value(input_of(call)->ray_direction);
    return true;
}

static const OrrFunction mouse_ray = {
    .name = "GetMouseRay",
    .call = get_mouse_ray,
    .doc = "The ray through the mouse, in the picture that the user was looking at.",
    .example = "CreateMonkey(\"monkey\")\nfunction Update()\n  local hit = Raycast(GetMouseRay())\n"
               "  if hit then DrawText(hit.entity:GetName(), 10, 10) end\nend",
    .see = "Raycast OnClick",
    .results = {ORR_FIELD("origin", VEC3, "The eye, in the world."),
                ORR_FIELD("direction", VEC3, "Of length 1.")},
};

ORR_BINDING(get_window_size) {
    call->results[0].integer = input_of(call)->width;
    call->results[1].integer = input_of(call)->height;
    return true;
}

static const OrrFunction window_size = {
    .name = "GetWindowSize",
    .call = get_window_size,
    .doc = "The size of the picture. With no window, it is that of `--size`.",
    .example = "function Update()\n  local _, height = GetWindowSize()\n"
               "  DrawText(\"bottom left\", 10, height - 30)\nend",
    .see = "DrawText GetMouse",
    .results = {ORR_FIELD("width", INT, "Across.", .unit = "pixels"),
                ORR_FIELD("height", INT, "Down.", .unit = "pixels")},
};

static const OrrCallback on_key = {
    .name = "OnKey",
    .doc = "Runs at the start of a frame for each key that went down or up, in the scene script "
           "and then in every entity script. Holding a key does not repeat it.",
    .example =
        "function OnKey(key, isDown)\n  if key == \"escape\" and isDown then Quit() end\nend",
    .see = "IsKeyDown WasKeyPressed",
    .params = {KEY_PARAM, ORR_FIELD("isDown", BOOL, "False on release.")},
};

static const OrrCallback on_text = {
    .name = "OnText",
    .doc = "Runs after OnKey in a frame in which anything was typed. Keys that print nothing, such "
           "as Enter and Backspace, come to OnKey alone.",
    .example = "local name = \"\"\nfunction OnText(text) name = name .. text end\n"
               "function Update() DrawText(name, 10, 10) end",
    .see = "OnKey",
    .params = {ORR_FIELD("text", STRING, "One character or more, as UTF-8.")},
};

static const OrrCallback on_click = {
    .name = "OnClick",
    .doc = "Runs when a button is pressed and released over a mesh with no drag between: in the "
           "scene script, then in the scripts of that entity and of its ancestors.",
    .example = "CreateMonkey()\nfunction OnClick(hit, button)\n"
               "  hit.entity:SetColor(button == \"left\" and \"#ff8800\" or \"#ffffff\")\nend",
    .see = "Hit Raycast IsMouseDown",
    .params = {ORR_FIELD("hit", RECORD, "What was under the mouse.", .object = &orr_hit_type),
               BUTTON_PARAM},
};

static void tell_of_key(OrrScripts *scripts, OrrKey key, bool is_down) {
    const OrrValue args[] = {{.type = ORR_TYPE_ENUM, .choice = key},
                             {.type = ORR_TYPE_BOOL, .boolean = is_down}};
    orr_scripts_notify(scripts, &on_key, args, ORR_ROOT);
}

void orr_api_dispatch_input(const OrrApi *api, OrrWorld *world, OrrAssets *assets) {
    const OrrFrameInput *input = &api->frame->input;
    if (orr_keys_have(input->devices.pressed, ORR_KEY_ESCAPE))
        ((OrrWindowSettings *)orr_component_edit(world, ORR_ROOT, ORR_COMPONENT_WINDOW))
            ->is_mouse_locked = false;
    for (OrrKey key = 0; key < ORR_KEY_COUNT; key++) {
        /* If it went both ways within the frame, the way that it ended comes last. */
        bool is_down = orr_keys_have(input->devices.down, key);
        bool was_released = orr_keys_have(input->devices.released, key);
        if (was_released && is_down)
            tell_of_key(api->scripts, key, false);
        if (orr_keys_have(input->devices.pressed, key))
            tell_of_key(api->scripts, key, true);
        if (was_released && !is_down)
            tell_of_key(api->scripts, key, false);
    }
    if (input->devices.text[0])
        orr_scripts_notify(api->scripts, &on_text,
                           (OrrValue[]){orr_string_value(input->devices.text)}, ORR_ROOT);
    bool is_taken = api->frame->is_mouse_taken;
    api->frame->is_mouse_taken = false;
    for (uint32_t button = 0; !is_taken && button < ORR_BUTTON_COUNT; button++) {
        OrrHit hit;
        OrrValue items[ORR_HIT_FIELDS];
        if (!(input->devices.buttons_clicked >> button & 1))
            continue;
        OrrView view = orr_view_get(world, &api->frame->framing, &input->orbit,
                                    (float)input->width / (float)input->height);
        if (!orr_query_pick(world, assets, &view, input->ray_origin, input->ray_direction, &hit))
            continue;
        const OrrValue args[] = {orr_hit_value(&hit, items),
                                 {.type = ORR_TYPE_ENUM, .choice = button}};
        orr_scripts_notify(api->scripts, &on_click, args, hit.entity);
    }
}

const OrrModule orr_input_module = {
    .group = "Input",
    .doc = "Keys, gamepads, the mouse, and what it points at. With no window, only the console and "
           "replays press anything.",
    .functions = ORR_LIST_OF(OrrFunction, &key_down, &key_pressed, &mouse, &mouse_down,
                             &mouse_pressed, &mouse_motion, &mouse_wheel, &mouse_ray, &pad_down,
                             &pad_pressed, &pad_axis, &window_size, &orr_api_raycast),
    .callbacks = ORR_LIST_OF(OrrCallback, &on_key, &on_text, &on_click),
    .types = ORR_LIST_OF(OrrObjectType, &orr_hit_type, &orr_query_options_type),
};
