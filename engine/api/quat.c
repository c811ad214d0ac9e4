/* The Quat type. */
#include "api/values.h"

#include <cglm/quat.h>
#include <string.h>

#define SELF ORR_VALUE_PARAM(ORR_TYPE_QUAT, "rotation", "This rotation.")
#define OTHER ORR_VALUE_PARAM(ORR_TYPE_QUAT, "other", "Another rotation.")
#define NEW_QUAT ORR_VALUE_PARAM(ORR_TYPE_QUAT, "rotation", "A new value.")

/* cglm needs its quaternions aligned. */
typedef struct Aligned {
    versor q;
} Aligned;

static Aligned aligned(const OrrValue *value) {
    Aligned copy;
    memcpy(copy.q, value->vec, sizeof copy.q);
    return copy;
}

static Aligned unit(const OrrValue *value) {
    Aligned copy = aligned(value);
    if (!orr_normalize(copy.q, 4))
        glm_quat_identity(copy.q);
    return copy;
}

static bool give(OrrCall *call, Aligned result) {
    memcpy(call->results[0].vec, result.q, sizeof result.q);
    return true;
}

ORR_BINDING(compose) {
    Aligned a = aligned(&args[0]), b = aligned(&args[1]), product;
    glm_quat_mul(a.q, b.q, product.q);
    return give(call, product);
}

ORR_BINDING(rotate) {
    Aligned rotation = unit(&args[0]);
    glm_quat_rotatev(rotation.q, (vec3){args[1].vec[0], args[1].vec[1], args[1].vec[2]},
                     call->results[0].vec);
    return true;
}

ORR_BINDING(invert) {
    Aligned rotation = unit(&args[0]);
    glm_quat_conjugate(rotation.q, rotation.q);
    return give(call, rotation);
}

ORR_BINDING(normalize) {
    return give(call, unit(&args[0]));
}

ORR_BINDING(blend) {
    Aligned from = unit(&args[0]), to = unit(&args[1]), between;
    float cosine = glm_quat_dot(from.q, to.q), t = args[2].f32;
    float angle = acosf(fminf(fabsf(cosine), 1)), first = 1 - t, second = t;
    if (angle > 1e-3F) {
        first = sinf(first * angle);
        second = sinf(second * angle);
    }
    for (int i = 0; i < 4; i++) /* q and -q are one rotation: take the shorter way. */
        between.q[i] = from.q[i] * first + to.q[i] * (cosine < 0 ? -second : second);
    orr_normalize(between.q, 4);
    return give(call, between);
}

ORR_BINDING(to_euler) {
    Aligned rotation = unit(&args[0]);
    orr_quat_to_euler(rotation.q, call->results[0].vec);
    return true;
}

ORR_BINDING(dot_product) {
    Aligned a = aligned(&args[0]), b = aligned(&args[1]);
    call->results[0].f32 = glm_quat_dot(a.q, b.q);
    return true;
}

ORR_BINDING(get_length) {
    Aligned a = aligned(&args[0]);
    call->results[0].f32 = glm_quat_norm(a.q);
    return true;
}

ORR_OPERATOR(times_vector, "__mul", rotate, ORR_TYPE_VEC3, "Turns a vector.", NULL, NULL, SELF,
             ORR_VEC3_PARAM("vector", "The vector to turn."));
ORR_OPERATOR(
    times, "__mul", compose, ORR_TYPE_QUAT, "The other rotation, and then this one.",
    "local quarter = QuatFromEuler(0, 90, 0)\nprint(quarter * quarter, quarter * Vec3(1, 0, 0))",
    &times_vector, SELF, OTHER);
ORR_OPERATOR(inverse, "Inverse", invert, ORR_TYPE_QUAT, "The rotation that undoes this one.",
             "print(QuatFromEuler(0, 30, 0):Inverse():ToEuler())", NULL, SELF);
ORR_OPERATOR(normalized, "Normalized", normalize, ORR_TYPE_QUAT,
             "The same rotation, with length 1.", "print(Quat(0, 2, 0, 2):Normalized())", NULL,
             SELF);
ORR_OPERATOR(lerp, "Lerp", blend, ORR_TYPE_QUAT,
             "A rotation on the shorter way to another, at an even speed (a slerp).",
             "CreateCube():SetRotation(Quat():Lerp(QuatFromEuler(0, 90, 0), 0.5))", NULL, SELF,
             OTHER, ORR_BLEND_PARAM);
ORR_OPERATOR(euler, "ToEuler", to_euler, ORR_TYPE_VEC3, "Its Euler angles, in degrees.",
             "print(QuatFromAxis({0, 1, 0}, 45):ToEuler())", NULL, SELF);
ORR_OPERATOR(dot, "Dot", dot_product, ORR_TYPE_FLOAT,
             "The dot product: the cosine of half the angle between two rotations.",
             "print(Quat():Dot(QuatFromEuler(0, 120, 0)))", NULL, SELF, OTHER);
ORR_OPERATOR(length, "Length", get_length, ORR_TYPE_FLOAT, "How long it is: 1 for a pure rotation.",
             "assert(Quat():Length() == 1)", NULL, SELF);

static const OrrField fields[] = {
    ORR_PART_FIELD(0, "x", "The axis's x, times the sine of half the angle."),
    ORR_PART_FIELD(1, "y", "Likewise for y."), ORR_PART_FIELD(2, "z", "Likewise for z."),
    ORR_PART_FIELD(3, "w", "The cosine of half the angle.")};

static const OrrFunction *const methods[] = {&inverse, &lerp,   &euler, &normalized,
                                             &dot,     &length, &times};

const OrrObjectType orr_quat_type = {
    .name = "Quat",
    .doc = "An immutable rotation, as a quaternion. SetRotation takes one in place of angles.",
    .example = "CreateMonkey():SetRotation(QuatFromAxis({1, 1, 0}, 60))",
    .see = "QuatFromEuler QuatFromAxis SetRotation",
    .size = sizeof(float[4]),
    ORR_FIELDS(fields),
    ORR_METHODS(methods),
    .builtin = ORR_TYPE_QUAT,
};

ORR_BY_PARTS(from_parts, 4, args[i].f32)

#define PART_PARAM(part_name, initial)                                                             \
    ORR_FIELD(part_name, FLOAT, "That part.", .flags = ORR_FIELD_UNBOUNDED,                        \
              ORR_DEFAULT(.f32 = (initial)))

const OrrFunction orr_api_quat = {
    .name = "Quat",
    .call = from_parts,
    .doc = "Makes a quaternion from its parts. With none, it is no rotation at all.",
    .example = "assert(Quat() == Quat(0, 0, 0, 1))",
    .see = "QuatFromEuler QuatFromAxis",
    .params = {PART_PARAM("x", 0), PART_PARAM("y", 0), PART_PARAM("z", 0), PART_PARAM("w", 1)},
    .results = {NEW_QUAT},
};

ORR_BINDING(from_euler) {
    orr_quat_from_euler(args[0].vec, call->results[0].vec);
    return true;
}

const OrrFunction orr_api_quat_from_euler = {
    .name = "QuatFromEuler",
    .call = from_euler,
    .doc = "Makes a rotation from Euler angles.",
    .example = "local cube = CreateCube()\n"
               "cube:SetRotation(QuatFromEuler(cube:GetRotation()) * QuatFromEuler(10, 0, 0))",
    .see = "Quat GetRotation",
    .params = {ORR_FIELD("angles", VEC3, "Applied about Z, then X, then Y.", .unit = "degrees")},
    .results = {NEW_QUAT},
};

ORR_BINDING(from_axis) {
    Aligned rotation;
    vec3 axis = {args[0].vec[0], args[0].vec[1], args[0].vec[2]};
    orr_normalize(axis, 3);
    glm_quatv(rotation.q, glm_rad(fmodf(args[1].f32, 720)), axis);
    return give(call, rotation);
}

const OrrFunction orr_api_quat_from_axis = {
    .name = "QuatFromAxis",
    .call = from_axis,
    .doc = "Makes a rotation about an axis.",
    .example = "print(QuatFromAxis({0, 0, 1}, 90) * Vec3(1, 0, 0))",
    .see = "Quat",
    .params = {ORR_FIELD("axis", VEC3, "Its length does not matter.", .flags = ORR_FIELD_NONZERO),
               ORR_FIELD("angle", FLOAT, "Anticlockwise, seen from the tip of the axis.",
                         .unit = "degrees")},
    .results = {NEW_QUAT},
};
