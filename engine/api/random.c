/* Streams of random numbers. */
#include "api/modules.h"

#include <math.h>

static const OrrObjectType random_type;

#define SELF ORR_FIELD("random", OBJECT, "The stream.", .object = &random_type)

ORR_BINDING(draw_float) {
    call->results[0].f64 = orr_random_unit(args[0].object);
    return true;
}

static const OrrFunction next_float = {
    .name = "Float",
    .call = draw_float,
    .doc = "A fraction.",
    .example = "if Random(1):Float() < 0.25 then print(\"one time in four\") end",
    .params = {SELF},
    .results = {ORR_FIELD("value", DOUBLE, "At least 0, and below 1.")},
};

ORR_BINDING(draw_range) {
    double low = args[1].f64, high = args[2].f64;
    if (low > high)
        return ORR_FAIL(err, ORR_ERROR_VALUE, "expected min (%g) to be at most max (%g)", low,
                        high);
    double t = orr_random_unit(args[0].object), value = low * (1 - t) + high * t;
    call->results[0].f64 = ORR_CLAMP(value, low, high);
    return true;
}

static const OrrFunction range = {
    .name = "Range",
    .call = draw_range,
    .doc = "A number between two others.",
    .example = "CreateCube():SetScale(Random(1):Range(0.5, 2))",
    .params = {SELF, ORR_FIELD("min", DOUBLE, "The least."), ORR_FIELD("max", DOUBLE, "The most.")},
    .results = {ORR_FIELD("value", DOUBLE, "Evenly spread.")},
};

static uint64_t draw_up_to(OrrRandom *random, uint64_t most) {
    return orr_random_reduce(random, orr_random_bits(random), most);
}

ORR_BINDING(draw_integer) {
    int64_t low = args[1].integer, high = args[2].integer;
    if (low > high)
        return ORR_FAIL(err, ORR_ERROR_VALUE, "expected min (%lld) to be at most max (%lld)",
                        (long long)low, (long long)high);
    uint64_t offset = draw_up_to(args[0].object, (uint64_t)high - (uint64_t)low);
    call->results[0].integer = (int64_t)((uint64_t)low + offset);
    return true;
}

static const OrrFunction integer = {
    .name = "Integer",
    .call = draw_integer,
    .doc = "A whole number between two others, either included.",
    .example = "print(\"you rolled\", Random(1):Integer(1, 6))",
    .params = {SELF, ORR_FIELD("min", INT, "The least."), ORR_FIELD("max", INT, "The most.")},
    .results = {ORR_FIELD("value", INT, "Each is as likely.")},
};

ORR_BINDING(draw_item) {
    size_t count = orr_call_list_length(call, args[1].ref);
    if (count == 0)
        return ORR_FAIL(err, ORR_ERROR_VALUE, "expected a list to pick from, got an empty one");
    call->results[0].ref =
        orr_call_list_item(call, args[1].ref, draw_up_to(args[0].object, count - 1));
    return true;
}

static const OrrFunction pick = {
    .name = "Pick",
    .call = draw_item,
    .doc = "One item of a list.",
    .example = "CreateCube():SetColor(Random(1):Pick({ \"#e04040\", \"#40c060\", \"#4080ff\" }))",
    .params = {SELF, ORR_FIELD("list", TABLE, "Not empty.")},
    .results = {ORR_FIELD("item", ANY, "Each is as likely.")},
};

ORR_BINDING(draw_direction) {
    /* Slices of a sphere that are equally thick have equal areas. */
    double y = 2 * orr_random_unit(args[0].object) - 1, radius = sqrt(1 - y * y);
    double angle = 2 * ORR_PI * orr_random_unit(args[0].object);
    call->results[0] = orr_vec3_value(
        (float[]){(float)(radius * cos(angle)), (float)y, (float)(radius * sin(angle))});
    return true;
}

static const OrrFunction direction = {
    .name = "Direction",
    .call = draw_direction,
    .doc = "A vector of length 1.",
    .example = "local random = Random(1)\nfor _ = 1, 100 do\n"
               "  CreateCube():SetPosition(random:Direction() * 10)\nend",
    .params = {SELF},
    .results = {ORR_FIELD("direction", VEC3, "Evenly spread over the sphere.")},
};

static const OrrFunction *const methods[] = {&next_float, &range, &integer, &pick, &direction};

static const OrrObjectType random_type = {
    .name = "RandomStream",
    .doc = "Random numbers that nothing else draws from, so they stay put as a scene is edited.",
    .example = "local a, b = Random(7), Random(7)\nassert(a:Float() == b:Float())",
    .see = "Random",
    .size = sizeof(OrrRandom),
    ORR_METHODS(methods),
};

ORR_BINDING(make_stream) {
    OrrRandom *stream = orr_call_scratch(call, 1, sizeof *stream, err);
    if (!stream)
        return false;
    uint64_t seed =
        args[0].type ? (uint64_t)args[0].integer : orr_random_bits(orr_call_random(call));
    *stream = orr_random_seeded(seed, 0);
    call->results[0].object = stream;
    return true;
}

static const OrrFunction create = {
    .name = "Random",
    .call = make_stream,
    .doc = "Makes a stream of random numbers, apart from math.random and from every other.",
    .example = "local random = Random(42)\nfor x = 1, 5 do\n"
               "  CreateCube():SetPosition(x, random:Range(-1, 1), 0)\nend",
    .see = "RandomStream",
    .params = {ORR_FIELD("seed", INT,
                         "One seed, one stream, whatever `--seed` is. Absent: from math.random.",
                         .flags = ORR_FIELD_OPTIONAL)},
    .results = {SELF},
};

const OrrModule orr_random_module = {
    .group = "Random numbers",
    .doc = "math.random starts from `--seed`, so every run is alike unless that is changed.",
    .functions = ORR_LIST_OF(OrrFunction, &create),
    .types = ORR_LIST_OF(OrrObjectType, &random_type),
};
