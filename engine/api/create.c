/* Making shapes, cameras and lights. */
#include "api/modules.h"

static bool create(OrrCall *call, const OrrValue *name, OrrError *err) {
    return orr_call_create_entity(call, name->type ? name->string.text : NULL,
                                  &call->results[0].entity, err);
}

/* Adds a component to the entity just made, or takes the entity back. */
static void *add(OrrCall *call, OrrComponentId id, OrrError *err) {
    void *component = orr_component_add(call->world, call->results[0].entity, id, err);
    if (!component)
        orr_entity_destroy(call->world, call->results[0].entity);
    return component;
}

bool orr_api_create_shape(OrrCall *call, OrrAssetId mesh, const OrrValue *name, OrrError *err) {
    return create(call, name, err) && add(call, ORR_COMPONENT_MESH, err) &&
           add(call, ORR_COMPONENT_MATERIAL, err) &&
           orr_field_set(call->world, call->results[0].entity, ORR_COMPONENT_MESH,
                         orr_mesh_source_field, &(OrrValue){.type = ORR_TYPE_MESH, .asset = mesh},
                         err);
}

#define SHAPE(id, Name, primitive, text, sample)                                                   \
    ORR_BINDING(id##_body) {                                                                       \
        return orr_api_create_shape(call, ORR_PRIMITIVE_ASSET(primitive), &args[0], err);          \
    }                                                                                              \
    static const OrrFunction id = {.name = (Name),                                                 \
                                   .call = id##_body,                                              \
                                   .doc = (text),                                                  \
                                   .example = (sample),                                            \
                                   .see = "SetColor SetPosition Mesh",                             \
                                   .params = {ORR_NAME_PARAM},                                     \
                                   .results = {ORR_NEW_ENTITY}}

SHAPE(cube, "CreateCube", ORR_PRIMITIVE_CUBE, "Makes a cube of edge 1.",
      "CreateCube(\"crate\"):SetColor(\"#c8873a\")");
SHAPE(sphere, "CreateSphere", ORR_PRIMITIVE_SPHERE, "Makes a sphere of diameter 1.",
      "CreateSphere():SetMetallic(1)");
SHAPE(monkey, "CreateMonkey", ORR_PRIMITIVE_MONKEY, "Makes Suzanne, Blender's monkey, facing +Z.",
      "CreateMonkey():SetRotationSpeed(30)");
SHAPE(plane, "CreatePlane", ORR_PRIMITIVE_PLANE, "Makes a square of edge 1, facing +Y.",
      "CreatePlane(\"floor\"):SetScale(10)");
SHAPE(cylinder, "CreateCylinder", ORR_PRIMITIVE_CYLINDER,
      "Makes an upright cylinder of height and diameter 1.",
      "CreateCylinder():SetScale(0.2, 3, 0.2)");
SHAPE(cone, "CreateCone", ORR_PRIMITIVE_CONE, "Makes a cone of height and diameter 1, point up.",
      "CreateCone():SetColor(1, 0.4, 0)");
SHAPE(torus, "CreateTorus", ORR_PRIMITIVE_TORUS, "Makes a ring of outer diameter 1, lying flat.",
      "CreateTorus():SetRotation(90, 0, 0)");

ORR_BINDING(create_entity) {
    return create(call, &args[0], err);
}

static const OrrFunction entity = {
    .name = "CreateEntity",
    .call = create_entity,
    .doc = "Makes an entity with only a Transform: a group, or a pivot.",
    .example = "local pivot = CreateEntity(\"pivot\")\npivot:SetRotationSpeed(45)\n"
               "local moon = CreateSphere()\nmoon:SetParent(pivot)\nmoon:SetPosition(2, 0, 0)",
    .see = "SetParent AddComponent",
    .params = {ORR_NAME_PARAM},
    .results = {ORR_NEW_ENTITY},
};

static void activate(OrrWorld *world, OrrEntity camera) {
    OrrRenderSettings *settings = orr_component_edit(world, ORR_ROOT, ORR_COMPONENT_RENDER);
    settings->camera = camera;
}

ORR_BINDING(create_camera) {
    if (!create(call, &args[0], err) || !add(call, ORR_COMPONENT_CAMERA, err))
        return false;
    activate(call->world, call->results[0].entity);
    return true;
}

static const OrrFunction camera = {
    .name = "CreateCamera",
    .call = create_camera,
    .doc = "Makes a camera, facing -Z, and sees the scene through it.",
    .example = "CreateCube()\nlocal camera = CreateCamera()\ncamera:SetPosition(2, 2, 3)\n"
               "camera:LookAt(0, 0, 0)",
    .see = "Camera SetActiveCamera LookAt",
    .params = {ORR_NAME_PARAM},
    .results = {ORR_NEW_ENTITY},
};

ORR_BINDING(set_active_camera) {
    if (args[0].type && !orr_component_has(call->world, args[0].entity, ORR_COMPONENT_CAMERA))
        return ORR_FAIL(err, ORR_ERROR_VALUE, "the entity has no Camera component");
    activate(call->world, args[0].entity);
    return true;
}

static const OrrFunction active_camera = {
    .name = "SetActiveCamera",
    .call = set_active_camera,
    .doc = "Sees the scene through another camera.",
    .example = "local first = CreateCamera()\nCreateCamera(\"second\")\nSetActiveCamera(first)",
    .see = "CreateCamera Render",
    .params = {ORR_FIELD("camera", ENTITY,
                         "An entity with a Camera, or nil for the view that orbits with the mouse.",
                         .flags = ORR_FIELD_NULLABLE)},
};

ORR_BINDING(create_light) {
    OrrLight *light = create(call, &args[1], err) ? add(call, ORR_COMPONENT_LIGHT, err) : NULL;
    if (light)
        light->type = args[0].choice;
    return light;
}

static const OrrFunction light = {
    .name = "CreateLight",
    .call = create_light,
    .doc = "Makes a white light. Directional and spot lights shine along their -Z.",
    .example = "CreateMonkey()\nlocal sun = CreateLight(\"directional\")\nsun:LookAt(-1, -2, -1)",
    .see = "Light LookAt Environment",
    .params = {ORR_FIELD("type", ENUM, "Its shape.", .choices = &orr_light_type_enum),
               ORR_NAME_PARAM},
    .results = {ORR_NEW_ENTITY},
};

const OrrModule orr_create_module = {
    .group = "Create",
    .doc = "New entities start at the origin, with no parent.",
    .functions =
        ORR_LIST_OF(OrrFunction, &cube, &sphere, &monkey, &plane, &cylinder, &cone, &torus, &entity,
                    &camera, &active_camera, &light, &orr_api_create_mesh, &orr_api_create_points,
                    &orr_api_create_line, &orr_api_update_mesh, &orr_api_create_model,
                    &orr_api_set_variant, &orr_api_get_variants, &orr_api_spawn),
    .types = ORR_LIST_OF(OrrObjectType, &orr_mesh_data_type, &orr_points_data_type,
                         &orr_line_data_type, &orr_mesh_change_type),
};
