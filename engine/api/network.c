#include "api/network.h"
#include "api/modules.h"

#include <stdio.h>

#define CLIENT_PARAM(text) ORR_FIELD("client", INT, text, .limits = &client_limits)

static const OrrLimits client_limits = {1, UINT32_MAX};

const OrrCallback orr_connect_callback = {
    .name = "OnConnect",
    .doc = "Runs on the server when a client joins, before it is sent any entity; and again for "
           "each client after a restart, or a rewind to before it joined.",
    .example = "function OnConnect(client)\n  SetScopeObject(client, CreateSphere(), 50)\nend",
    .see = "OnDisconnect SetScopeObject",
    .params = {CLIENT_PARAM("A number that no other client has had.")},
};

const OrrCallback orr_disconnect_callback = {
    .name = "OnDisconnect",
    .doc = "Runs on the server when a client has left.",
    .example = "function OnDisconnect(client)\n  print(client, \"has left\")\nend",
    .see = "OnConnect",
    .params = {CLIENT_PARAM("As OnConnect was given it.")},
};

const OrrCallback orr_scope_query_callback = {
    .name = "OnScopeQuery",
    .doc = "Runs in the server's scene script for each client, 30 times a second. It returns more "
           "entities for that client to see, however far they are: a list, or several.",
    .example = "local flag = CreateCube()\nfunction OnScopeQuery(client)\n  return { flag }\nend",
    .see = "SetScopeObject Net",
    .params = {CLIENT_PARAM("The one that is asking.")},
};

const OrrCallback orr_event_callback = {
    .name = "OnEvent",
    .doc = "Runs when an event arrives from the other end. On a server, check what a client sends.",
    .example = "function OnEvent(name, data, client)\n  if name == \"ping\" then\n"
               "    SendEvent(\"pong\", data, { to = client })\n  end\nend",
    .see = "SendEvent",
    .params = {ORR_FIELD("name", STRING, "As it was sent."),
               ORR_FIELD("data", ANY,
                         "A copy of what was sent. An entity that this end cannot see is nil."),
               ORR_FIELD("client", INT, "On the server, who sent it.",
                         .flags = ORR_FIELD_OPTIONAL)},
};

static const OrrChoice deliveries[] = {
    [ORR_ORDERED] = {"ordered", "It arrives once, after the ordered events before it."},
    [ORR_RELIABLE] = {"reliable", "It arrives once, and does not wait for ordered ones."},
    [ORR_UNRELIABLE] = {"unreliable", "It may be lost, or overtake another."},
};

static const OrrEnum delivery_enum =
    ORR_ENUM("Delivery", deliveries, "What is promised of an event.");

static const OrrField option_fields[] = {
    ORR_FIELD("to", INT, "On the server, one client rather than all.", .flags = ORR_FIELD_OPTIONAL,
              .limits = &client_limits),
    ORR_FIELD("delivery", ENUM, "What is promised of it.", .choices = &delivery_enum,
              ORR_DEFAULT(.choice = ORR_ORDERED)),
};

static const OrrObjectType options_type = {
    .name = "EventOptions",
    .doc = "How to send an event.",
    .example = "SendEvent(\"aim\", { 0, 0, -1 }, { delivery = \"unreliable\" })",
    .see = "SendEvent",
    ORR_FIELDS(option_fields),
};

static void add_to_outbox(const OrrSideEffect *effect) {
    orr_event_queue_add(effect->user, (uint32_t)effect->numbers[0], (OrrDelivery)effect->numbers[1],
                        (OrrString){(const char *)effect->data.data, effect->data.size});
}

static bool post_event(const OrrApi *api, const OrrValue *options, OrrString packed,
                       OrrError *err) {
    OrrSideEffect effect = {ORR_SIDE_EFFECT_ACTION,
                            add_to_outbox,
                            api->outbox,
                            {options[0].type ? options[0].integer : 0, options[1].choice},
                            {(uint8_t *)packed.text, packed.length}};
    if (!api->outbox || api->side_effects->discarded & effect.kind)
        return true;
    if (api->outbox->bytes + api->side_effects->bytes + sizeof effect + packed.length >
        ORR_MAX_WAITING_EVENTS)
        return ORR_FAIL(err, ORR_ERROR_LIMIT, "over %zu MB of events are waiting to be sent",
                        ORR_MAX_WAITING_EVENTS / ORR_MB);
    orr_side_effects_post(api->side_effects, effect);
    return true;
}

ORR_BINDING(send_event) {
    const OrrValue *options = args[2].type ? args[2].list.items : (const OrrValue[2]){0};
    OrrEvent event = {0};
    OrrWire wire = {0};
    if (args[0].string.length > ORR_MAX_EVENT_NAME)
        return ORR_FAIL(err, ORR_ERROR_LIMIT, "the name is over the limit of %d bytes",
                        ORR_MAX_EVENT_NAME);
    snprintf(event.name, sizeof event.name, "%s", args[0].string.text);
    OrrPlainLimits limits = {ORR_MAX_EVENT_VALUES, ORR_MAX_EVENT_DEPTH, ORR_MAX_EVENT_BYTES};
    if (args[1].type && !orr_call_read_plain(call, args[1].ref, limits, &event.data, err))
        return false;
    orr_wire_event(&wire, &event, NULL);
    bool ok =
        !wire.has_failed || ORR_FAIL(err, ORR_ERROR_LIMIT, "the event is over the limit of 1 MB");
    ok = ok && post_event(orr_api(call), options, orr_wire_written(&wire), err);
    orr_wire_free(&wire);
    return ok;
}

static const OrrFunction send = {
    .name = "SendEvent",
    .call = send_event,
    .doc = "Calls OnEvent at the other end: in the server from a client, and in the clients from "
           "the server. With no network it does nothing.",
    .example = "SendEvent(\"scored\", { by = CreateCube(), points = 3 })",
    .see = "OnEvent EventOptions",
    .params = {ORR_FIELD("name", STRING, "Of at most 255 bytes."),
               ORR_FIELD("data", ANY,
                         "Booleans, numbers, strings, vectors, rotations, colours, entities, and "
                         "tables of these.",
                         .flags = ORR_FIELD_OPTIONAL),
               ORR_OPTIONS_PARAM("options", options_type, "To whom, and how.")},
};

OrrScriptClient *orr_script_clients_find(OrrScriptClients *clients, uint32_t client) {
    for (size_t i = 0; i < clients->count; i++)
        if (clients->members[i].client == client)
            return &clients->members[i];
    return NULL;
}

ORR_BINDING(set_scope_object) {
    OrrScriptClient *member =
        orr_script_clients_find(&orr_api(call)->frame->clients, (uint32_t)args[0].integer);
    if (member) {
        member->object = args[1].type ? args[1].entity : ORR_ROOT;
        member->radius = args[2].f32;
    }
    return true;
}

static const OrrFunction scope_object = {
    .name = "SetScopeObject",
    .call = set_scope_object,
    .doc =
        "Has a client see only what is near an entity. A hierarchy is near if any part of it is, "
        "and stays in scope until it is 15% further. For a client that has left, it does nothing.",
    .example =
        "function OnConnect(client)\n  SetScopeObject(client, CreateSphere(\"avatar\"), 50)\nend",
    .see = "OnConnect OnScopeQuery Net",
    .params = {CLIENT_PARAM("As OnConnect was given it."),
               ORR_FIELD("entity", ENTITY,
                         "With nil, or once it is destroyed, the client sees everything.",
                         .flags = ORR_FIELD_NULLABLE),
               ORR_FIELD("radius", FLOAT, "How near.", ORR_RANGE(0, 1e12), .unit = "m",
                         ORR_DEFAULT(.f32 = 100))},
};

ORR_BINDING(set_client_script) {
    OrrAssetId file = 0;
    return (!args[0].type || orr_call_find_script(call, args[0].string.text, &file, err)) &&
           orr_component_assign(call->world, ORR_ROOT, ORR_COMPONENT_CLIENT_SCRIPT, &file, err);
}

static const OrrFunction client_script = {
    .name = "SetClientScript",
    .call = set_client_script,
    .doc = "Names the script that every client runs as its own scene script, among its copies of "
           "the server's entities. It is sent with the files that it names by literal paths.",
    .example = "SetClientScript(\"spectator.lua\")",
    .see = "SendEvent OnEvent",
    .params = {ORR_FIELD("path", STRING, "The script's file, or nil for none.",
                         .flags = ORR_FIELD_NULLABLE)},
};

const OrrModule orr_network_module = {
    .group = "Network",
    .doc = "For `orrery serve` and `orrery join`. A scene that uses these also runs alone.",
    .functions = ORR_LIST_OF(OrrFunction, &send, &scope_object, &client_script),
    .callbacks = ORR_LIST_OF(OrrCallback, &orr_connect_callback, &orr_disconnect_callback,
                             &orr_scope_query_callback, &orr_event_callback),
    .types = ORR_LIST_OF(OrrObjectType, &options_type),
};
