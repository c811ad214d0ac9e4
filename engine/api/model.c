/* Entities that files describe: models and templates. */
#include "api/modules.h"
#include "scene/model/instantiate.h"

static bool create_part(void *call, const char *name, OrrEntity *out, OrrError *err) {
    return orr_call_check_time(call, err) && orr_call_create_entity(call, name, out, err);
}

ORR_BINDING(create_model) {
    OrrModelCopy copy = {
        .world = call->world, .assets = orr_call_assets(call), .create = create_part, .user = call};
    orr_call_sweep_assets(call);
    if (!orr_call_load_asset(call, ORR_ASSET_MODEL, args[0].string.text, &copy.model, err))
        return false;
    size_t count = orr_assets_get(copy.assets, copy.model)->model->scene_node_count;
    if (!(copy.nodes = orr_call_scratch(call, count + 1, sizeof *copy.nodes, err)) ||
        !orr_call_create_entity(call, args[1].type ? args[1].string.text : NULL, &copy.root, err))
        return false;
    call->results[0].entity = copy.root;
    if (orr_model_make_entities(&copy, err))
        return true;
    orr_entity_destroy(call->world, copy.root);
    return ORR_FAIL_IN(err, "model '%s'", args[0].string.text);
}

ORR_BINDING(spawn) {
    return orr_call_spawn(call, args[0].string.text, args[1].type ? args[1].string.text : NULL,
                          &call->results[0].entity, err);
}

const OrrFunction orr_api_spawn = {
    .name = "Spawn",
    .call = spawn,
    .doc = "Makes an instance of a template, with its children and scripts. It follows later edits "
           "of the template.",
    .example = "Spawn(\"templates/lamp.template.json\", \"left\"):SetPosition(-2, 0, 0)",
    .see = "CreateModel Find",
    .params = {ORR_FIELD("template", STRING, "A .template.json file."), ORR_NAME_PARAM},
    .results = {ORR_FIELD("root", ENTITY, "The instance.")},
};

const OrrFunction orr_api_create_model = {
    .name = "CreateModel",
    .call = create_model,
    .doc = "Makes a copy of a model, at rest: an ordinary entity for each of its nodes, under one "
           "root. The file is read once, and copies share its meshes and textures.",
    .example = "local arm = CreateModel(\"models/arm.gltf\", \"arm\")\narm:SetScale(2)",
    .see = "PlayAnimation Find Mesh",
    .params =
        {ORR_FIELD(
             "path", STRING,
             "A glTF, OBJ, STL or PLY file or, with assimp installed, FBX, Collada and more."),
         ORR_NAME_PARAM},
    .results = {ORR_FIELD("root", ENTITY, "The parent of its nodes.")},
};
