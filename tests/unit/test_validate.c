#include "api/modules.h"
#include "features/features.h"
#include "reflect/validate.h"
#include "runtime/simulation/simulation.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

ORR_BINDING(body) {
    return true;
}

/* With no `fault`, the module must be sound. It is added to the engine's own. */
static void expect(const OrrModule *module, bool needs_docs, const char *fault) {
    OrrRegistry registry = {0};
    OrrError err = {0};
    orr_declare_all(&registry);
    orr_registry_add(&registry, module, module->user);
    bool ok = orr_registry_validate(&registry, needs_docs, &err);
    orr_registry_free(&registry);
    if (fault ? ok || !strstr(err.message, fault) : !ok)
        fail_msg("wanted \"%s\", got \"%s\"", fault ? fault : "", err.message);
}

#define MODULE(list, Type, ...)                                                                    \
    &(const OrrModule) {                                                                           \
        .list = ORR_LIST_OF(Type, &(const Type){__VA_ARGS__})                                      \
    }
#define FUNCTION(...) MODULE(functions, OrrFunction, .name = "F", .call = body, __VA_ARGS__)
#define TAKING(...) FUNCTION(.doc = "d", .example = "F()", .params = {__VA_ARGS__})
#define ONE_FIELD(...) .fields = &(const OrrField){__VA_ARGS__}, .field_count = 1
#define NUMBER(field_name) .name = (field_name), .type = ORR_TYPE_FLOAT
#define DEFAULT(...)                                                                               \
    .default_value = &(const OrrValue) {                                                           \
        __VA_ARGS__                                                                                \
    }

static const OrrChoice undocumented[33] = {{.name = "one"}};
static const OrrEnum one_choice = {"One", "d", undocumented, 1, false};

static void the_engines_own_declarations_are_sound_and_documented(ORR_UNUSED void **state) {
    expect(&(OrrModule){0}, true, NULL);
    expect(TAKING({NUMBER("x"), .doc = "d"}), true, NULL);
}

static void a_name_is_present_and_unique_in_its_scope(ORR_UNUSED void **state) {
    expect(MODULE(functions, OrrFunction, .call = body), false, "it has no name");
    expect(MODULE(callbacks, OrrCallback, .name = "On Hit"), false, "only letters");
    expect(MODULE(callbacks, OrrCallback, .name = "SetColor"), false, "an earlier function");
    expect(MODULE(types, OrrObjectType, .name = "Material"), false, "an earlier component");
    expect(MODULE(components, OrrComponentType, .name = "Destroy"), false, "an earlier function");
    expect(MODULE(types, OrrObjectType, .name = "SetColor"), false, NULL);
    expect(TAKING({NUMBER("x")}, {NUMBER("x")}), false, "parameter 'x': the name is used twice");
}

static void every_form_has_a_body(ORR_UNUSED void **state) {
    expect(MODULE(functions, OrrFunction, .name = "F"), false, "function 'F': it has no body");
    expect(FUNCTION(.overload = &(const OrrFunction){.name = "F"}), false, "no body");
    expect(MODULE(types, OrrObjectType, .name = "T", .size = 4, .method_count = 1,
                  .methods = ORR_LIST_OF(OrrFunction, &(const OrrFunction){.name = "M"})),
           false, "type 'T': method 'M': it has no body");
}

static void a_misplaced_default_is_refused(ORR_UNUSED void **state) {
    expect(TAKING({NUMBER("x"), DEFAULT(.f32 = 1)}, {NUMBER("y")}), false,
           "'y': it is required, but follows an optional");
    expect(TAKING({NUMBER("x"), .flags = ORR_FIELD_VARIADIC}, {NUMBER("y")}), false,
           "only the last");
    expect(TAKING({NUMBER("x"), .limits = &(const OrrLimits){0, 1}, DEFAULT(.f32 = 2)}), false,
           "its default: expected a number from 0 to 1");
    expect(
        TAKING({.name = "x", .type = ORR_TYPE_ENUM, .choices = &one_choice, DEFAULT(.choice = 1)}),
        false, "its default: 1 is no One");
    expect(FUNCTION(.results = {{NUMBER("x"), DEFAULT(.f32 = 1)}}), false, "can have a default");
}

static void a_type_comes_with_what_describes_it(ORR_UNUSED void **state) {
    expect(TAKING({.name = "x"}, {NUMBER("y")}), false, "'x': it has no type");
    expect(TAKING({.name = "x", .type = ORR_TYPE_ENUM}), false, "needs `choices`");
    expect(TAKING({.name = "x", .type = ORR_TYPE_OBJECT}), false, "needs `object`");
    expect(TAKING({.name = "x", .type = ORR_TYPE_LIST}), false, "needs `item`");
    expect(TAKING({.name = "x", .type = ORR_TYPE_FLAGS, .choices = &one_choice}), false,
           "disagree");
    expect(TAKING({.name = "x",
                   .type = ORR_TYPE_OBJECT,
                   .object = &(const OrrObjectType){.name = "T", .size = 4}}),
           false, "'T' is in no module");
    expect(TAKING({.name = "x",
                   .type = ORR_TYPE_FLAGS,
                   .choices = &(const OrrEnum){"Many", "d", undocumented, 33, true}}),
           false, "at most 32");
}

static void what_is_stored_in_place_fits_its_struct(ORR_UNUSED void **state) {
    expect(MODULE(components, OrrComponentType, .name = "C", .size = 8,
                  ONE_FIELD(NUMBER("x"), .offset = 4)),
           false, NULL);
    expect(MODULE(components, OrrComponentType, .name = "C", .size = 8,
                  ONE_FIELD(NUMBER("x"), .offset = 5)),
           false, "outside its struct");
    expect(MODULE(types, OrrObjectType, .name = "T", .size = 64,
                  ONE_FIELD(.name = "x", .type = ORR_TYPE_STRING)),
           false, "cannot be stored in place");
    expect(MODULE(types, OrrObjectType, .name = "T", .size = 8, .parent = &orr_vec3_type), false,
           "sizes are 8 and 12");
    expect(MODULE(types, OrrObjectType, .name = "T", .parent = &orr_mesh_data_type), false,
           "a record cannot have a parent");
    expect(MODULE(variables, OrrVariable, .field = {NUMBER("V")}), false, "needs a `user`");
    expect(MODULE(constants, OrrConstant, .name = "K"), false, "its value must be");
}

static void missing_docs_are_refused_only_when_asked(ORR_UNUSED void **state) {
    const struct {
        const OrrModule *module;
        const char *fault;
    } cases[] = {
        {FUNCTION(.example = "F()"), "function 'F': it has no doc"},
        {FUNCTION(.doc = "d"), "it has no example"},
        {FUNCTION(.doc = "d", .example = "F()", .see = "Quit Qui"), "'Qui' does not exist"},
        {FUNCTION(.doc = "d", .example = "F()", .results = {{NUMBER("x")}}), "result 'x'"},
        {TAKING({NUMBER("x")}), "parameter 'x': it has no doc"},
        {TAKING({.name = "x", .doc = "d", .type = ORR_TYPE_ENUM, .choices = &one_choice}),
         "enum 'One': value 'one': it has no doc"},
        {MODULE(callbacks, OrrCallback, .name = "C", .doc = "d"), "it has no example"},
        {MODULE(types, OrrObjectType, .name = "T", .doc = "d", .example = "e",
                ONE_FIELD(NUMBER("x"))),
         "field 'x': it has no doc"},
    };
    for (size_t i = 0; i < ORR_COUNT(cases); i++) {
        expect(cases[i].module, false, NULL);
        expect(cases[i].module, true, cases[i].fault);
    }
}

static void a_simulation_does_not_start_with_a_faulty_module(ORR_UNUSED void **state) {
    OrrError err;
    OrrSimulationDesc desc = {
        .modules = ORR_LIST_OF(OrrModule, MODULE(functions, OrrFunction, .name = "F"))};
    assert_null(orr_simulation_create(&desc, &err));
    assert_non_null(strstr(err.message, "function 'F'"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_engines_own_declarations_are_sound_and_documented),
        cmocka_unit_test(a_name_is_present_and_unique_in_its_scope),
        cmocka_unit_test(every_form_has_a_body),
        cmocka_unit_test(a_misplaced_default_is_refused),
        cmocka_unit_test(a_type_comes_with_what_describes_it),
        cmocka_unit_test(what_is_stored_in_place_fits_its_struct),
        cmocka_unit_test(missing_docs_are_refused_only_when_asked),
        cmocka_unit_test(a_simulation_does_not_start_with_a_faulty_module),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
