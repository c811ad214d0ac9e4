/* Rays, at meshes or at colliders. */
#include "api/raycast.h"

#include <float.h>
#include <math.h>

enum { HIT_ENTITY, HIT_POINT, HIT_NORMAL, HIT_DISTANCE };
enum { IGNORE, LAYER, COLLIDERS, RADIUS };

static const OrrField hit_fields[] = {
    [HIT_ENTITY] = ORR_FIELD("entity", ENTITY, "Whose mesh or collider was hit."),
    [HIT_POINT] = ORR_FIELD("point", VEC3, "Where, in the world."),
    [HIT_NORMAL] = ORR_FIELD("normal", VEC3,
                             "The smooth normal there, out of the side that was hit; of length 1."),
    [HIT_DISTANCE] = ORR_FIELD("distance", FLOAT, "From the ray's origin.", .unit = "m"),
};

const OrrObjectType orr_hit_type = {
    .name = "Hit",
    .doc = "A table that says where a ray met something.",
    .example = "CreateCube()\nlocal hit = Raycast({0, 5, 0}, {0, -1, 0})\n"
               "assert(hit and hit.distance == 4.5)",
    .see = "Raycast OnClick",
    .fields = hit_fields,
    .field_count = ORR_HIT_FIELDS,
};

OrrValue orr_hit_value(const OrrHit *hit, OrrValue items[ORR_HIT_FIELDS]) {
    items[HIT_ENTITY] = (OrrValue){.type = ORR_TYPE_ENTITY, .entity = hit->entity};
    items[HIT_POINT] = orr_vec3_value(hit->point);
    items[HIT_NORMAL] = orr_vec3_value(hit->normal);
    items[HIT_DISTANCE] = (OrrValue){.type = ORR_TYPE_FLOAT, .f32 = hit->distance};
    return (OrrValue){.type = ORR_TYPE_RECORD, .list = {items, ORR_HIT_FIELDS}};
}

static const OrrField option_fields[] = {
    [IGNORE] = ORR_FIELD("ignore", ANY,
                         "An entity or a list of them to leave out, with their descendants.",
                         .flags = ORR_FIELD_OPTIONAL),
    [LAYER] = ORR_FIELD("layer", STRING,
                        "Only colliders with this `layer` count, and then triggers stop a ray too.",
                        .flags = ORR_FIELD_OPTIONAL),
    [COLLIDERS] =
        ORR_FIELD("colliders", BOOL,
                  "A ray meets solid colliders, seen or not, in place of meshes. It leaves "
                  "one that it starts in. "
                  "`layer` and `radius` imply it.",
                  .flags = ORR_FIELD_OPTIONAL),
    [RADIUS] =
        ORR_FIELD("radius", FLOAT,
                  "Sweeps a ball along the ray. `distance` is then how far its centre has gone.",
                  .flags = ORR_FIELD_OPTIONAL, ORR_RANGE(0, 1e6), .unit = "m"),
};

const OrrObjectType orr_query_options_type = {
    .name = "QueryOptions",
    .doc = "What Raycast and Overlap are to meet.",
    .example = "local hero = CreateCube()\nRaycast({0, 5, 0}, {0, -1, 0}, 10, { ignore = hero })",
    .see = "Raycast Overlap",
    ORR_FIELDS(option_fields),
};

bool orr_api_read_filter(OrrCall *call, const OrrValue *options, OrrQueryFilter *out,
                         OrrError *err) {
    static const OrrField one = {.type = ORR_TYPE_ENTITY, .flags = ORR_FIELD_MAYBE_STALE};
    static const OrrField list = {.type = ORR_TYPE_LIST, .item = &one};
    const OrrValue *ignore = orr_record_part(options, option_fields, IGNORE);
    const OrrValue *layer = orr_record_part(options, option_fields, LAYER);
    *out = (OrrQueryFilter){.layer = layer->type ? layer->string.text : NULL};
    if (!ignore->type)
        return true;
    OrrValue *read = orr_call_scratch(call, 1, sizeof *read, err);
    if (!read)
        return false;
    bool is_one = orr_call_convert(call, ignore->ref, &one, read, err);
    if (!is_one && !orr_call_convert(call, ignore->ref, &list, read, err))
        return ORR_FAIL(err, ORR_ERROR_VALUE,
                        "field 'ignore': expected an entity, or a list of them");
    out->ignored = is_one ? read : read->list.items;
    out->ignored_count = is_one ? 1 : read->list.count;
    return out->ignored_count <= ORR_MAX_IGNORED ||
           ORR_FAIL(err, ORR_ERROR_LIMIT,
                    "field 'ignore': over the limit of %d entities; give them one parent",
                    ORR_MAX_IGNORED);
}

ORR_BINDING(cast_ray) {
    OrrApi *api = orr_api(call);
    const OrrValue *radius = orr_record_part(&args[3], option_fields, RADIUS);
    OrrColliderRay ray = {args[0].vec, args[1].vec, args[2].type ? args[2].f64 : INFINITY,
                          radius->type ? radius->f32 : 0};
    if (!(ray.reach >= 0)) /* Checked here, since limits would refuse math.huge. */
        return ORR_FAIL(err, ORR_ERROR_VALUE, "distance: expected at least 0, got %g", ray.reach);
    const OrrValue *colliders = orr_record_part(&args[3], option_fields, COLLIDERS);
    OrrHit hit = {0};
    call->results[0].type = ORR_TYPE_NONE;
    if (!orr_api_read_filter(call, &args[3], &ray.filter, err))
        return false;
    orr_api_derive(call);
    if ((colliders->type && colliders->boolean) || ray.filter.layer || ray.radius > 0) {
        if (!api->cast_ray(api->systems, call, &ray, &hit, err))
            return false;
    } else if (!orr_query_raycast(call->world, orr_call_assets(call), &api->rays, ray.origin,
                                  ray.direction, (float)fmin(ray.reach, FLT_MAX), &ray.filter,
                                  orr_api_time_check(call), &hit)) {
        return orr_call_check_time(call, err);
    }
    if (!hit.entity.index)
        return true;
    OrrValue *items = orr_call_scratch(call, ORR_HIT_FIELDS, sizeof *items, err);
    if (items)
        call->results[0] = orr_hit_value(&hit, items);
    return items;
}

const OrrFunction orr_api_raycast = {
    .name = "Raycast",
    .call = cast_ray,
    .doc = "Finds the nearest triangle of a visible mesh along a ray; of equally near ones, the "
           "oldest entity's. Backs count only on a double-sided material, so a ray leaves a closed "
           "shape unhindered.",
    .example = "CreateMonkey()\nlocal hit = Raycast({0, 5, 0}, {0, -1, 0})\n"
               "if hit then CreateSphere():SetTransform(hit.point, {0, 0, 0}, 0.2) end",
    .see = "Hit QueryOptions GetMouseRay OnClick",
    .params = {ORR_FIELD("origin", VEC3, "In the world."),
               ORR_FIELD("direction", VEC3, "Its length does not matter.",
                         .flags = ORR_FIELD_NONZERO),
               ORR_FIELD("distance", DOUBLE, "How far to look. Absent: without end.",
                         .flags = ORR_FIELD_OPTIONAL | ORR_FIELD_UNBOUNDED, .unit = "m"),
               ORR_OPTIONS_PARAM("options", orr_query_options_type, "What to meet.")},
    .results = {ORR_FIELD("hit", RECORD, "Nil if it meets nothing.", .object = &orr_hit_type,
                          .flags = ORR_FIELD_NULLABLE)},
};
