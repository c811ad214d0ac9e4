/* The forms of declaration that no built-in function uses work too. */
#include "orrery.h"
#include "scratch_folder.h"

#define BINDING(name)                                                                              \
    static bool name(OrrCall *call, const OrrValue *args, ORR_UNUSED OrrError *err)
#define DOCS .doc = "For the test.", .example = "print()"
#define FIELD(field_name, field_type) .name = (field_name), .type = (field_type), .doc = "A value."

static const OrrChoice sides[] = {{"left", "Left."}, {"right", "Right."}, {"top", "Top."}};
static const OrrEnum side_flags = {"Sides", "Some sides.", sides, ORR_COUNT(sides), true};

BINDING(invert_sides) {
    call->results[0].flags = ~args[0].flags & 7;
    return true;
}

static const OrrFunction others = {
    .name = "Others",
    DOCS,
    .call = invert_sides,
    .params = {{FIELD("sides", ORR_TYPE_FLAGS), .choices = &side_flags}},
    .results = {{FIELD("sides", ORR_TYPE_FLAGS), .choices = &side_flags}},
};

BINDING(sum_parts) {
    for (size_t i = 0; i < call->arg_count; i++)
        call->results[0].f64 += args[i].type == ORR_TYPE_VEC3 ? args[i].vec[1] : 100;
    return true;
}

static const OrrFunction sum_words = {
    .name = "Sum",
    DOCS,
    .call = sum_parts,
    .params = {{FIELD("word", ORR_TYPE_STRING)},
               {FIELD("more", ORR_TYPE_STRING), .flags = ORR_FIELD_VARIADIC}},
    .results = {{FIELD("sum", ORR_TYPE_DOUBLE)}},
};

static const OrrFunction sum = {
    .name = "Sum",
    DOCS,
    .call = sum_parts,
    .params = {{FIELD("points", ORR_TYPE_VEC3), .flags = ORR_FIELD_VARIADIC}},
    .results = {{FIELD("sum", ORR_TYPE_DOUBLE)}},
    .overload = &sum_words,
};

typedef struct Dog {
    int32_t legs, tricks; /* An Animal is the first alone. */
} Dog;

static const OrrObjectType animal_type;

BINDING(count_legs) {
    call->results[0].integer = *(int32_t *)args[0].object + *(const int64_t *)call->user;
    return true;
}

static const OrrFunction limbs = {
    .name = "Limbs",
    DOCS,
    .call = count_legs,
    .params = {{FIELD("animal", ORR_TYPE_OBJECT), .object = &animal_type}},
    .results = {{FIELD("count", ORR_TYPE_INT)}},
};

static const OrrObjectType animal_type = {
    .name = "Animal",
    DOCS,
    .size = sizeof(int32_t),
    .fields = &(const OrrField){FIELD("legs", ORR_TYPE_INT)},
    .field_count = 1,
    .methods = (const OrrFunction *const[]){&limbs},
    .method_count = 1,
};

static const OrrObjectType dog_type = {
    .name = "Dog",
    DOCS,
    .parent = &animal_type,
    .size = sizeof(Dog),
    .fields = &(const OrrField){FIELD("tricks", ORR_TYPE_INT), .offset = offsetof(Dog, tricks)},
    .field_count = 1,
};

static bool make_dog(OrrCall *call, ORR_UNUSED const OrrValue *args, ORR_UNUSED OrrError *err) {
    call->results[0].object = call->user;
    return true;
}

static const OrrFunction new_dog = {
    .name = "NewDog",
    DOCS,
    .call = make_dog,
    .results = {{FIELD("dog", ORR_TYPE_OBJECT), .object = &dog_type}},
};

static void run(const char *lua) {
    const OrrModule animals = {.group = "Animals",
                               .doc = "The parent.",
                               .functions = (const OrrFunction *const[]){&others, &sum, NULL},
                               .types = (const OrrObjectType *const[]){&animal_type, NULL},
                               .user = &(int64_t){10}};
    const OrrModule dogs = {.group = "Dogs",
                            .doc = "The child, with a `user` of its own.",
                            .functions = (const OrrFunction *const[]){&new_dog, NULL},
                            .types = (const OrrObjectType *const[]){&dog_type, NULL},
                            .user = &(Dog){.legs = 4, .tricks = 2}};
    OrrError err = {0};
    put_file("main.lua", lua);
    put_file("fails.lua", "return function(text, ...)\n"
                          "  local ok, message = pcall(...)\n"
                          "  assert(not ok and message:find(text, 1, true), message)\n"
                          "end");
    OrrEngine *engine = orr_engine_create(
        &(OrrEngineDesc){.modules = (const OrrModule *const[]){&animals, &dogs, NULL}}, &err);
    bool ok = engine && orr_engine_load(engine, "main.lua", &err);
    orr_engine_destroy(engine);
    if (!ok)
        fail_msg("%s", err.message);
}

static void a_flag_set_passes_both_ways_as_a_list(ORR_UNUSED void **state) {
    run("assert(table.concat(Others{'right'}, ' ') == 'left top' and #Others{} == 3)\n"
        "require('fails')(\"did you mean 'left'\", Others, {'top', 'lfet'})\n"
        "require('fails')('expected a list of strings', Others, 'top')");
}

static void variadic_overloads_take_any_number(ORR_UNUSED void **state) {
    run("assert(Sum() == 0 and Sum(1, 2, 3, Vec3(0, 5, 0), {0, 1, 0}) == 8)\n"
        "local many = {}\nfor i = 1, 500 do many[i] = 'word' end\n"
        "assert(Sum('one') == 100 and Sum(table.unpack(many)) == 50000)\n"
        "require('fails')('argument 3 (more): expected a string', Sum, 'a', 'b', true)");
}

static void a_type_has_its_parents_fields_and_methods(ORR_UNUSED void **state) {
    run("local dog = NewDog()\ndog.legs = 3\n"
        "assert(dog.tricks == 2 and dog:Limbs() == 13 and NewDog().legs == 4)\n"
        "require('fails')('expected an Animal, got a Vec3', dog.Limbs, Vec3())");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH_FOLDER(a_flag_set_passes_both_ways_as_a_list),
        IN_SCRATCH_FOLDER(variadic_overloads_take_any_number),
        IN_SCRATCH_FOLDER(a_type_has_its_parents_fields_and_methods),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
