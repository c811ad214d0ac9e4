/* Entities' parents, names and components, and their destruction. */
#include "world/hierarchy.h"
#include "api/modules.h"
#include "core/suggest.h"
#include "scene/document/paths.h"
#include "world/names.h"

#include <string.h>

static const OrrField entity_item = {.type = ORR_TYPE_ENTITY};

ORR_BINDING(set_parent) {
    return orr_entity_set_parent(call->world, args[0].entity, args[1].entity, args[2].boolean, err);
}

static const OrrFunction parent = {
    .name = "SetParent",
    .call = set_parent,
    .doc = "Makes an entity move, turn and scale with another. A cycle is refused.",
    .example = "local sun, earth = CreateSphere(), CreateSphere()\nearth:SetParent(sun)\n"
               "earth:SetPosition(3, 0, 0)\nsun:SetRotationSpeed(30)",
    .see = "GetParent GetChildren",
    .params = {ORR_FIELD("child", ENTITY, "The entity to attach."),
               ORR_FIELD("parent", ENTITY, "Its new parent, or nil for none.",
                         .flags = ORR_FIELD_NULLABLE),
               ORR_FIELD("keepWorld", BOOL,
                         "True keeps it where it is in the world; false keeps its local transform.",
                         ORR_DEFAULT(.boolean = false))},
};

ORR_BINDING(get_parent) {
    call->results[0].entity = orr_entity_parent(call->world, args[0].entity);
    return true;
}

static const OrrFunction parent_getter = {
    .name = "GetParent",
    .call = get_parent,
    .doc = "An entity's parent.",
    .example = "local hat = CreateCone()\nhat:SetParent(CreateMonkey(\"head\"))\n"
               "print(hat:GetParent():GetName())",
    .see = "SetParent GetChildren",
    .params = {ORR_ENTITY_PARAM("The entity to ask.")},
    .results = {ORR_FIELD("parent", ENTITY, "Nil if it has none.", .flags = ORR_FIELD_NULLABLE)},
};

/* A list of entities, counted in a first pass and filled in a second. */
typedef struct Listing {
    OrrValue *items;
    size_t count;
} Listing;

static bool list_entity(void *user, OrrEntity entity) {
    Listing *listing = user;
    if (listing->items)
        listing->items[listing->count] = (OrrValue){.type = ORR_TYPE_ENTITY, .entity = entity};
    listing->count++;
    return true;
}

static bool start_filling(OrrCall *call, Listing *listing, OrrError *err) {
    listing->items = orr_call_scratch(call, listing->count, sizeof *listing->items, err);
    call->results[0].list.items = listing->items;
    call->results[0].list.count = listing->count;
    listing->count = 0;
    return listing->items;
}

static void list_children(const OrrWorld *world, OrrEntity entity, Listing *listing) {
    for (uint32_t i = world->nodes[entity.index].first_child; i; i = world->nodes[i].next_sibling)
        if (!orr_entity_is_hidden(world, orr_entity_at(world, i)))
            list_entity(listing, orr_entity_at(world, i));
}

ORR_BINDING(get_children) {
    Listing listing = {0};
    list_children(call->world, args[0].entity, &listing);
    if (!start_filling(call, &listing, err))
        return false;
    list_children(call->world, args[0].entity, &listing);
    return true;
}

static const OrrFunction children = {
    .name = "GetChildren",
    .call = get_children,
    .doc = "An entity's children, in the order in which they were attached.",
    .example = "local group = CreateEntity()\nCreateCube():SetParent(group)\n"
               "for _, child in ipairs(group:GetChildren()) do child:SetColor(1, 0, 0) end",
    .see = "SetParent Find",
    .params = {ORR_ENTITY_PARAM("The entity to ask.")},
    .results = {ORR_FIELD("children", LIST,
                          "A new list, so the scene may be changed while going through it.",
                          .item = &entity_item)},
};

/* Both forms of Find and FindAll end with the path. */
static OrrEntity search_top(const OrrCall *call, const OrrValue *args) {
    return call->arg_count == 2 ? args[0].entity : ORR_ROOT;
}

ORR_BINDING(find_first) {
    call->results[0].entity = orr_paths_find_first(call->world, search_top(call, args),
                                                   args[call->arg_count - 1].string.text);
    return true;
}

#define PATH_PARAM                                                                                 \
    ORR_FIELD("path", STRING,                                                                      \
              "A name, or `\"arm/hand\"` for the child hand of an entity named arm.")
#define FOUND ORR_FIELD("entity", ENTITY, "Nil if there is none.", .flags = ORR_FIELD_NULLABLE)

static const OrrFunction find_below = {
    .name = "Find",
    .call = find_first,
    .doc = "Finds one among an entity's descendants.",
    .params = {ORR_ENTITY_PARAM("Where to look."), PATH_PARAM},
    .results = {FOUND},
};

static const OrrFunction find = {
    .name = "Find",
    .call = find_first,
    .doc = "Finds an entity by name; of several, the oldest.",
    .example = "CreateCube(\"hand\"):SetParent(CreateCylinder(\"arm\"))\n"
               "assert(Find(\"arm/hand\") == Find(\"hand\"))",
    .see = "FindAll GetName",
    .params = {PATH_PARAM},
    .results = {FOUND},
    .overload = &find_below,
};

ORR_BINDING(find_every) {
    const char *path = args[call->arg_count - 1].string.text;
    Listing listing = {0};
    orr_world_find(call->world, search_top(call, args), path, list_entity, &listing);
    if (!start_filling(call, &listing, err))
        return false;
    orr_world_find(call->world, search_top(call, args), path, list_entity, &listing);
    return true;
}

#define ALL_FOUND ORR_FIELD("entities", LIST, "A new list.", .item = &entity_item)

static const OrrFunction find_all_below = {
    .name = "FindAll",
    .call = find_every,
    .doc = "Finds them among an entity's descendants.",
    .params = {ORR_ENTITY_PARAM("Where to look."), PATH_PARAM},
    .results = {ALL_FOUND},
};

static const OrrFunction find_all = {
    .name = "FindAll",
    .call = find_every,
    .doc = "Finds every entity of a name, oldest first.",
    .example = "for i = 1, 5 do CreateSphere(\"coin\"):SetPosition(i, 0, 0) end\n"
               "print(#FindAll(\"coin\"))",
    .see = "Find",
    .params = {PATH_PARAM},
    .results = {ALL_FOUND},
    .overload = &find_all_below,
};

ORR_BINDING(get_name) {
    call->results[0] = orr_string_value(orr_entity_name(call->world, args[0].entity));
    return true;
}

static const OrrFunction name = {
    .name = "GetName",
    .call = get_name,
    .doc = "The name that an entity was made with.",
    .example = "print(GetName(CreateCube(\"crate\")))",
    .see = "Find",
    .params = {ORR_ENTITY_PARAM("The entity to ask.")},
    .results = {ORR_FIELD("name", STRING, "Empty if it has none.")},
};

ORR_BINDING(is_valid) {
    call->results[0].boolean = orr_entity_is_alive(call->world, args[0].entity);
    return true;
}

static const OrrFunction valid = {
    .name = "IsValid",
    .call = is_valid,
    .doc = "Whether an entity still exists. Any other use of a destroyed one is an error.",
    .example = "local cube = CreateCube()\ncube:Destroy()\nassert(not IsValid(cube))",
    .see = "Destroy",
    .params = {ORR_FIELD("entity", ENTITY, "A handle, or nil.",
                         .flags = ORR_FIELD_OPTIONAL | ORR_FIELD_MAYBE_STALE)},
    .results = {ORR_FIELD("valid", BOOL, "False for nil too.")},
};

ORR_BINDING(get_entity_count) {
    call->results[0].integer =
        (int64_t)(call->world->state->entity_count - orr_world_count_hidden(call->world));
    return true;
}

static const OrrFunction count = {
    .name = "GetEntityCount",
    .call = get_entity_count,
    .doc = "How many entities the scene has.",
    .example = "CreateCube()\nprint(GetEntityCount())",
    .see = "FindAll",
    .results = {ORR_FIELD("count", INT, "Lights and cameras included.")},
};

ORR_BINDING(destroy_entity) {
    return orr_call_destroy_entity(call, args[0].entity, err);
}

static const OrrFunction destroy = {
    .name = "Destroy",
    .call = destroy_entity,
    .doc =
        "Destroys an entity and its descendants at once, with their scripts and timers. A script "
        "may destroy its own entity.",
    .example = "local spark = CreateSphere()\nDestroy(spark)",
    .see = "IsValid OnDestroy ClearScene",
    .params = {ORR_ENTITY_PARAM("The entity to destroy.")},
};

ORR_BINDING(clear_scene) {
    orr_api(call)->frame->framing = (OrrFraming){0};
    orr_api(call)->frame->clear_count++;
    return orr_call_destroy_entity(call, ORR_ROOT, err);
}

static const OrrFunction clear = {
    .name = "ClearScene",
    .call = clear_scene,
    .doc =
        "Destroys every entity. The scene script, its timers, its sounds and the settings go on.",
    .example = "CreateCube()\nClearScene()\nassert(GetEntityCount() == 0)",
    .see = "Destroy Restart",
};

static bool find_component(const OrrWorld *world, const char *wanted, OrrComponentId *out,
                           OrrError *err) {
    OrrSuggestion suggestion = {.wrong = wanted};
    for (*out = 0; *out < world->pool_count; ++*out) {
        const OrrComponentType *type = world->pools[*out].type;
        if (type->primary)
            continue;
        if (strcmp(type->name, wanted) == 0)
            return !type->is_settings ||
                   ORR_FAIL(err, ORR_ERROR_VALUE, "%s belongs to the scene, and is a global",
                            wanted);
        orr_suggest_offer(&suggestion, type->name);
    }
    return ORR_FAIL_SUGGESTING(&suggestion, err, ORR_ERROR_NOT_FOUND,
                               "there is no component '%.60s'", wanted);
}

ORR_BINDING(add_component) {
    OrrComponentId id;
    if (!find_component(call->world, args[1].string.text, &id, err))
        return false;
    call->results[0].ref = orr_call_component(call, args[0].entity, id);
    return orr_component_has(call->world, args[0].entity, id) ||
           orr_component_add(call->world, args[0].entity, id, err);
}

#define COMPONENT_PARAM ORR_FIELD("name", STRING, "The component, such as `\"Light\"`.")

static const OrrFunction add = {
    .name = "AddComponent",
    .call = add_component,
    .doc = "Gives an entity a component with its defaults, unless it has it already.",
    .example =
        "local bulb = CreateSphere()\nAddComponent(bulb, \"Light\")\nbulb.Light.intensity = 10",
    .see = "RemoveComponent",
    .params = {ORR_ENTITY_PARAM("The entity to add to."), COMPONENT_PARAM},
    .results = {ORR_FIELD("component", ANY, "The same as `entity[name]`.")},
};

ORR_BINDING(remove_component) {
    OrrComponentId id;
    if (!find_component(call->world, args[1].string.text, &id, err))
        return false;
    if (call->world->pools[id].type->is_required)
        return ORR_FAIL(err, ORR_ERROR_VALUE, "every entity needs its %s", args[1].string.text);
    orr_component_remove(call->world, args[0].entity, id);
    return true;
}

static const OrrFunction remover = {
    .name = "RemoveComponent",
    .call = remove_component,
    .doc = "Takes a component from an entity, if it has it.",
    .example =
        "local top = CreateCone()\ntop:SetRotationSpeed(90)\ntop:RemoveComponent(\"Rotator\")",
    .see = "AddComponent",
    .params = {ORR_ENTITY_PARAM("The entity to take from."), COMPONENT_PARAM},
};

ORR_BINDING(set_visible) {
    OrrWorld *world = call->world;
    uint32_t top = args[0].entity.index;
    orr_api_derive(call);
    for (OrrComponentId id = 0; id < world->pool_count; id++) {
        const OrrComponentType *type = world->pools[id].type;
        const OrrField *field = orr_component_list(world, id).count
                                    ? orr_field_find(type->fields, type->field_count, "visible")
                                    : NULL;
        for (uint32_t at = top; at && field && field->type == ORR_TYPE_BOOL;
             at = orr_hierarchy_next(world, top, at, true))
            if (orr_component_has(world, orr_entity_at(world, at), id) &&
                !orr_field_set(world, orr_entity_at(world, at), id, field, &args[1], err))
                return false;
    }
    return true;
}

static const OrrFunction visible = {
    .name = "SetVisible",
    .call = set_visible,
    .doc = "Shows or hides the meshes, text and particles of an entity and its descendants, by "
           "setting `visible` on each. Lights, colliders and scripts go on.",
    .example = "local arm = CreateModel(\"models/arm.gltf\")\n"
               "Every(0.5, function() arm:SetVisible(GetTime() % 1 < 0.5) end)",
    .see = "Mesh Destroy",
    .params = {ORR_ENTITY_PARAM("Any entity."), ORR_FIELD("isVisible", BOOL, "False hides it.")},
};

/* For the docs and the stubs: the bridge gathers its members from the other declarations. */
static const OrrObjectType entity_type = {
    .name = "Entity",
    .doc = "A thing in the scene. Its fields are its components, which are nil if it lacks them, "
           "and its methods are the functions whose first parameter is an entity.",
    .example = "local cube = CreateCube()\ncube:SetColor(1, 0, 0)\ncube.Material.roughness = 0.2",
    .see = "CreateEntity IsValid AddComponent",
    .builtin = ORR_TYPE_ENTITY,
};

const OrrModule orr_hierarchy_module = {
    .group = "Entities",
    .doc = "An entity is known by a handle, which compares equal and works as a table key. Every "
           "function whose first parameter is an entity is also its method: `cube:Destroy()`.",
    .functions = ORR_LIST_OF(OrrFunction, &parent, &parent_getter, &children, &find, &find_all,
                             &name, &valid, &count, &destroy, &clear, &visible, &add, &remover),
    .types = ORR_LIST_OF(OrrObjectType, &entity_type),
};
