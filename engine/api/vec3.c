/* The Vec3 type, and the module of all three kinds of value. */
#include "api/values.h"

#include <math.h>

#define SELF ORR_VEC3_PARAM("vector", "This vector.")
#define OTHER ORR_VEC3_PARAM("other", "Another vector.")
#define FACTOR ORR_NUMBER_PARAM("factor", "A number.")

ORR_BY_PARTS(copy, 3, a[i])
ORR_BY_PARTS(add, 3, a[i] + b[i])
ORR_BY_PARTS(subtract, 3, a[i] - b[i])
ORR_BY_PARTS(negate, 3, 0 - a[i])
ORR_BY_PARTS(multiply, 3, a[i] * b[i])
ORR_BY_PARTS(scale, 3, a[i] * args[1].f32)
ORR_BY_PARTS(scale_reversed, 3, args[0].f32 *b[i])
ORR_BY_PARTS(divide, 3, a[i] / b[i])
ORR_BY_PARTS(shrink, 3, a[i] / args[1].f32)
ORR_BY_PARTS(cross_product, 3, a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3])
ORR_BY_PARTS(blend, 3, a[i] * (1 - args[2].f32) + b[i] * args[2].f32)

ORR_OPERATOR(plus, "__add", add, ORR_TYPE_VEC3, "The sum.", "print(Vec3(1, 2, 3) + Vec3(1, 0, 0))",
             NULL, SELF, OTHER);
ORR_OPERATOR(minus, "__sub", subtract, ORR_TYPE_VEC3, "The difference.",
             "print(Vec3(1, 2, 3) - Vec3(1, 0, 0))", NULL, SELF, OTHER);
ORR_OPERATOR(opposite, "__unm", negate, ORR_TYPE_VEC3, "The opposite.", "print(-Vec3(1, 2, 3))",
             NULL, SELF);
ORR_OPERATOR(times_vector, "__mul", multiply, ORR_TYPE_VEC3, "Multiplies part by part.", NULL, NULL,
             SELF, OTHER);
ORR_OPERATOR(number_times, "__mul", scale_reversed, ORR_TYPE_VEC3, "Scales it.", NULL,
             &times_vector, FACTOR, SELF);
ORR_OPERATOR(times, "__mul", scale, ORR_TYPE_VEC3, "Scales it.", "print(Vec3(1, 2, 3) * 2)",
             &number_times, SELF, FACTOR);
ORR_OPERATOR(over_vector, "__div", divide, ORR_TYPE_VEC3, "Divides part by part.", NULL, NULL, SELF,
             OTHER);
ORR_OPERATOR(over, "__div", shrink, ORR_TYPE_VEC3, "Scales it down.", "print(Vec3(1, 2, 3) / 2)",
             &over_vector, SELF, FACTOR);
ORR_OPERATOR(cross, "Cross", cross_product, ORR_TYPE_VEC3, "The vector at right angles to both.",
             "assert(Vec3(1, 0, 0):Cross(Vec3(0, 1, 0)) == Vec3(0, 0, 1))", NULL, SELF, OTHER);
ORR_OPERATOR(lerp, "Lerp", blend, ORR_TYPE_VEC3, "A point on the way to another.",
             "print(Vec3(0, 0, 0):Lerp(Vec3(10, 0, 0), 0.25))", NULL, SELF, OTHER, ORR_BLEND_PARAM);

ORR_BINDING(normalize) {
    call->results[0] = args[0];
    orr_normalize(call->results[0].vec, 3);
    return true;
}

ORR_OPERATOR(normalized, "Normalized", normalize, ORR_TYPE_VEC3,
             "The same direction, with length 1. The zero vector stays as it is.",
             "print(Vec3(0, 3, 4):Normalized())", NULL, SELF);

static double dot_of(const float *a, const float *b) {
    return (double)a[0] * b[0] + (double)a[1] * b[1] + (double)a[2] * b[2];
}

ORR_BINDING(get_length) {
    call->results[0].f64 = sqrt(dot_of(args[0].vec, args[0].vec));
    return true;
}

ORR_OPERATOR(length, "Length", get_length, ORR_TYPE_DOUBLE, "How long it is.",
             "assert(Vec3(0, 3, 4):Length() == 5)", NULL, SELF);

ORR_BINDING(dot_product) {
    call->results[0].f64 = dot_of(args[0].vec, args[1].vec);
    return true;
}

ORR_OPERATOR(dot, "Dot", dot_product, ORR_TYPE_DOUBLE,
             "The dot product: for vectors of length 1, the cosine of the angle between them.",
             "assert(Vec3(1, 0, 0):Dot(Vec3(0, 1, 0)) == 0)", NULL, SELF, OTHER);

static const OrrField fields[] = {ORR_PART_FIELD(0, "x", "To the right."),
                                  ORR_PART_FIELD(1, "y", "Up."),
                                  ORR_PART_FIELD(2, "z", "Towards the viewer.")};

static const OrrFunction *const methods[] = {&length, &dot,   &cross,    &normalized, &lerp,
                                             &plus,   &minus, &opposite, &times,      &over};

const OrrObjectType orr_vec3_type = {
    .name = "Vec3",
    .doc = "An immutable vector, in single precision. Vectors with equal parts are equal.",
    .example = "local step = (Vec3(4, 0, 3) - Vec3(0, 0, 0)):Normalized() * 2\nprint(step.x)",
    .see = "GetPosition",
    .size = sizeof(float[3]),
    ORR_FIELDS(fields),
    ORR_METHODS(methods),
    .builtin = ORR_TYPE_VEC3,
};

static const OrrFunction vec3 = {
    .name = "Vec3",
    .call = copy,
    .doc = "Makes a vector.",
    .example = "local up = Vec3(0, 1, 0)\nCreateCube():SetPosition(up * 2)",
    .see = "GetPosition",
    .params = {ORR_FIELD("parts", VEC3, "x, y and z.", .flags = ORR_FIELD_UNBOUNDED,
                         ORR_DEFAULT(.vec = {0}))},
    .results = {ORR_VEC3_PARAM("vector", "A new value.")},
};

const OrrModule orr_values_module = {
    .group = "Values",
    .doc = "Vectors, rotations and colours are immutable values, collected like strings.",
    .functions = ORR_LIST_OF(OrrFunction, &vec3, &orr_api_quat, &orr_api_quat_from_euler,
                             &orr_api_quat_from_axis, &orr_api_color),
    .types = ORR_LIST_OF(OrrObjectType, &orr_vec3_type, &orr_quat_type, &orr_color_type),
};
