/* Each kind of declaration, made by a host that knows orrery.h alone. */
#include "host_fixture.h"

#define BINDING(name)                                                                              \
    static bool name(ORR_UNUSED OrrCall *call, ORR_UNUSED const OrrValue *args,                    \
                     ORR_UNUSED OrrError *err)
#define LIST_OF(Type, ...) ((const Type *const[]){__VA_ARGS__, NULL})
#define FIELD(field_name, kind, ...)                                                               \
    { .name = (field_name), .type = ORR_TYPE_##kind, __VA_ARGS__ }
#define STORED(Struct, member, kind, ...)                                                          \
    FIELD(#member, kind, .offset = offsetof(Struct, member), __VA_ARGS__)

static Host *start_with(void **state, const OrrModule *module) {
    return start(state, (OrrEngineDesc){.modules = LIST_OF(OrrModule, module)});
}

/* The message with which a line of Lua fails. */
static void assert_fails(Host *host, const char *lua, const char *words) {
    write_file("bad.lua", lua);
    assert_refused(host, orr_engine_load(host->engine, "bad.lua", &host->err), words);
    host->errors[0] = '\0';
}

BINDING(scale_number) {
    call->results[0].f64 = args[0].f64 * args[1].f64;
    return true;
}

BINDING(count_letters) {
    call->results[0].integer = (int64_t)args[0].string.length;
    return args[0].string.length || ORR_FAIL(err, ORR_ERROR_VALUE, "the word is empty");
}

BINDING(add_up) {
    for (size_t i = 0; i < call->arg_count; i++)
        call->results[0].integer += args[i].integer;
    call->results[1].integer = (int64_t)call->arg_count;
    return true;
}

static void functions_have_defaults_overloads_and_variadics(void **state) {
    static const OrrValue two = {.f64 = 2};
    static const OrrLimits small = {0, 10};
    static const OrrFunction of_word = {"Scale", .call = count_letters,
                                        .params = {FIELD("word", STRING)},
                                        .results = {FIELD("length", INT)}};
    static const OrrFunction scale = {
        "Scale", .call = scale_number,
        .params = {FIELD("x", DOUBLE),
                   FIELD("by", DOUBLE, .default_value = &two, .limits = &small)},
        .results = {FIELD("y", DOUBLE)}, .overload = &of_word};
    static const OrrFunction sum = {"Sum", .call = add_up,
                                    .params = {FIELD("n", INT, .flags = ORR_FIELD_VARIADIC)},
                                    .results = {FIELD("sum", INT), FIELD("count", INT)}};
    Host *host = start_with(state, &(OrrModule){.functions = LIST_OF(OrrFunction, &scale, &sum)});
    load(host, "print(Scale(3), Scale(3, 4), Scale('four'))\nprint(Sum())\n"
               "print(Sum(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20))");
    assert_printed(host, "6.0\t12.0\t4\n0\t0\n210\t20\n");
    assert_fails(host, "Scale(1, 11)", "Scale: argument 2 (by): expected a number from 0 to 10");
    assert_fails(host, "\nScale('')", "bad.lua:2: Scale: the word is empty");
    assert_fails(host, "Sum(1, 'a')", "Sum: argument 2 (n): expected an integer");
}

static const OrrChoice tides[] = {{.name = "low"}, {.name = "high"}};
static const OrrChoice sides[] = {{.name = "port"}, {.name = "stern"}, {.name = "bow"}};
static const OrrEnum tide_enum = {"Tide", .values = tides, .value_count = 2};
static const OrrEnum side_flags = {"Sides", .values = sides, .value_count = 3, .is_flags = true};

BINDING(invert) {
    call->results[0].choice = !args[0].choice;
    call->results[1].flags = args[1].flags ^ 7;
    return true;
}

BINDING(reverse_orders) {
    size_t count = args[0].list.count;
    OrrValue *items = orr_call_alloc(call, count, sizeof *items, err);
    for (size_t i = 0; items && i < count; i++)
        items[i] = args[0].list.items[count - 1 - i];
    call->results[0].list.items = items;
    call->results[0].list.count = count;
    return items;
}

static void enums_flags_lists_and_records_pass_both_ways(void **state) {
    static const OrrValue one = {.integer = 1};
    static const OrrField fields[] = {
        FIELD("what", STRING), FIELD("count", INT, .default_value = &one),
        FIELD("tide", ENUM, .choices = &tide_enum, .flags = ORR_FIELD_OPTIONAL)};
    static const OrrObjectType order_type = {"Order", .fields = fields, .field_count = 3};
    static const OrrField order = FIELD("order", RECORD, .object = &order_type);
    static const OrrFunction reverse = {"Reverse", .call = reverse_orders,
                                        .params = {FIELD("orders", LIST, .item = &order)},
                                        .results = {FIELD("orders", LIST, .item = &order)}};
    static const OrrFunction opposite = {
        "Invert", .call = invert,
        .params = {FIELD("tide", ENUM, .choices = &tide_enum),
                   FIELD("sides", FLAGS, .choices = &side_flags)},
        .results = {FIELD("tide", ENUM, .choices = &tide_enum),
                    FIELD("sides", FLAGS, .choices = &side_flags)}};
    Host *host =
        start_with(state, &(OrrModule){.functions = LIST_OF(OrrFunction, &reverse, &opposite),
                                       .types = LIST_OF(OrrObjectType, &order_type)});
    load(host,
         "local tide, sides = Invert('low', {'stern'})\n"
         "print(tide, table.concat(sides, ' '), #Reverse{})\n"
         "for _, o in ipairs(Reverse{ {what = 'a'}, {what = 'b', count = 5, tide = 'low'} })\n"
         "do print(o.what, o.count, o.tide) end");
    assert_printed(host, "high\tport bow\t0\nb\t5\tlow\na\t1\tnil\n");
    assert_fails(host, "Invert('hihg', {})", "did you mean 'high'");
    assert_fails(host, "Reverse{ {what = 1} }", "item 1: field 'what': expected a string");
}

/* Calls the script's function twice, the second time with what it first returned. */
BINDING(apply_twice) {
    OrrValue once;
    return orr_call_invoke(call, args[1].ref, &args[0], 1, ORR_TYPE_STRING, &once, err) &&
           orr_call_invoke(call, args[1].ref, &once, 1, ORR_TYPE_STRING, &call->results[0], err);
}

static void a_binding_calls_the_function_that_a_script_passed(void **state) {
    static const OrrFunction twice = {"Twice", .call = apply_twice,
                                      .params = {FIELD("text", STRING), FIELD("f", FUNCTION)},
                                      .results = {FIELD("text", STRING)}};
    Host *host = start(
        state,
        (OrrEngineDesc){.time_limit_ms = 20,
                        .modules = LIST_OF(
                            OrrModule, &(OrrModule){.functions = LIST_OF(OrrFunction, &twice)})});
    load(host,
         "local function shout(s) return s .. '!' end\n"
         "print(Twice('a', shout))\n"
         "StartTask(function() print(Twice('b', function(s) return Twice(s, shout) end)) end)");
    assert_printed(host, "a!!\nb!!!!\n");
    assert_fails(host, "Twice('a', function()\nerror('no') end)", "bad.lua:2: no");
    assert_fails(host, "Twice('a', function() return 1 end)",
                 "Twice: the function's result: expected a string");
    assert_fails(host, "Twice('a', function() while true do end end)", "time limit");
    assert_fails(host, "local function f(s) return Twice(s, f) end f('')", "nested too deeply");
}

static void a_hosts_callback_reaches_scene_and_entity_scripts(void **state) {
    static const OrrCallback on_tide = {"OnTide",
                                        .params = {FIELD("tide", ENUM, .choices = &tide_enum)}};
    static const OrrCallback undeclared = {.name = "OnStorm"};
    Host *host = start_with(state, &(OrrModule){.callbacks = LIST_OF(OrrCallback, &on_tide)});
    write_file("part.lua", "function OnTide(self, tide) print(self.entity:GetName(), tide) end");
    load(host, "for _, name in ipairs{ 'hull', 'mast', 'buoy' } do\n"
               "  _G[name] = CreateEntity(name); _G[name]:AttachScript('part.lua')\n"
               "end\n"
               "mast:SetParent(hull)\n"
               "function OnTide(tide) print('scene', tide) end\n"
               "function Update() Destroy(mast) end");
    OrrEngine *engine = host->engine;
    OrrError *err = &host->err;
    OrrValue high = {.type = ORR_TYPE_ENUM, .choice = 1},
             none = {.type = ORR_TYPE_ENUM, .choice = 2};
    OrrEntity all = {0}, mast = get(host, "mast", ORR_TYPE_ENTITY).entity;
    assert_done(host, orr_engine_notify(engine, &on_tide, &high, all, err));
    assert_printed(host, "scene\thigh\nhull\thigh\nmast\thigh\nbuoy\thigh\n");
    assert_done(host, orr_engine_notify(engine, &on_tide, &high, mast, err));
    assert_printed(host, "scene\thigh\nmast\thigh\nhull\thigh\n");
    step(host, 0.1);
    assert_refused(host, orr_engine_notify(engine, &on_tide, &high, mast, err), "destroyed");
    assert_refused(host, orr_engine_notify(engine, &on_tide, &none, all, err), "2 is no Tide");
    assert_refused(host, orr_engine_notify(engine, &undeclared, NULL, all, err), "in no module");
    assert_printed(host, "");
}

typedef struct Boat {
    float speed;
} Boat;

typedef struct Ferry {
    Boat boat;
    int32_t cars;
} Ferry;

BINDING(make_ferry) {
    Ferry *ferry = call->results[0].object = orr_call_alloc(call, 1, sizeof *ferry, err);
    if (ferry)
        *ferry = (Ferry){{2}, (int32_t)args[0].integer};
    return ferry;
}

BINDING(speed_up) {
    ((Boat *)args[0].object)->speed += args[1].f32;
    return true;
}

BINDING(count_cars) {
    call->results[0].integer = ((const Ferry *)args[0].object)->cars;
    return true;
}

static const OrrObjectType boat_type, ferry_type;
static const OrrFunction boost = {
    "Boost", .call = speed_up,
    .params = {FIELD("boat", OBJECT, .object = &boat_type), FIELD("by", FLOAT)}};
static const OrrFunction length = {"__len", .call = count_cars,
                                   .params = {FIELD("ferry", OBJECT, .object = &ferry_type)},
                                   .results = {FIELD("cars", INT)}};
static const OrrObjectType boat_type = {"Boat",
                                        .size = sizeof(Boat),
                                        .fields =
                                            &(const OrrField)STORED(Boat, speed, FLOAT, .flags = 0),
                                        .field_count = 1,
                                        .methods = LIST_OF(OrrFunction, &boost),
                                        .method_count = 1};
static const OrrObjectType ferry_type = {
    "Ferry",
    .parent = &boat_type,
    .size = sizeof(Ferry),
    .fields = &(const OrrField)STORED(Ferry, cars, INT, .flags = ORR_FIELD_READ_ONLY),
    .field_count = 1,
    .methods = LIST_OF(OrrFunction, &length),
    .method_count = 1};

static void a_struct_type_has_its_parents_fields_and_methods(void **state) {
    static const OrrFunction ferry = {"Ferry", .call = make_ferry, .params = {FIELD("cars", INT)},
                                      .results = {FIELD("ferry", OBJECT, .object = &ferry_type)}};
    Host *host =
        start_with(state, &(OrrModule){.functions = LIST_OF(OrrFunction, &ferry),
                                       .types = LIST_OF(OrrObjectType, &boat_type, &ferry_type)});
    load(host, "local a, b = Ferry(30), Ferry(4)\na.speed = 5\na:Boost(0.5)\n"
               "print(a.speed, a.cars, #a, b.speed, #b)");
    assert_printed(host, "5.5\t30\t30\t2.0\t4\n");
    assert_fails(host, "Ferry(1).cars = 2", "Ferry.cars: it is read-only");
    assert_fails(host, "print(Ferry(1).sped)", "did you mean 'speed'");
    assert_fails(host, "Ferry(1).Boost(Vec3(1, 2, 3), 1)", "expected a Boat, got a Vec3");
}

typedef struct Tank {
    float litres;
} Tank;

static void get_millilitres(OrrOwner owner, OrrValue *out) {
    out->integer = (int64_t)(((const Tank *)owner.data)->litres * 1000);
}

static bool set_millilitres(OrrOwner owner, const OrrValue *value, OrrError *err) {
    if (value->integer % 250)
        return ORR_FAIL(err, ORR_ERROR_VALUE, "the pump gives 250 at a time");
    ((Tank *)owner.data)->litres = (float)value->integer / 1000;
    return true;
}

static void components_and_settings_are_shared_with_scripts(void **state) {
    static const Tank full = {8};
    static const OrrField fields[] = {
        STORED(Tank, litres, FLOAT, .flags = 0),
        FIELD("millilitres", INT, .get = get_millilitres, .set = set_millilitres)};
    static const OrrComponentType tank = {"Tank", .size = sizeof(Tank), .defaults = &full,
                                          .fields = fields, .field_count = 2};
    static const OrrComponentType depot = {"Depot",           .size = sizeof(Tank),
                                           .defaults = &full, .fields = fields,
                                           .field_count = 2,  .is_settings = true};
    Host *host =
        start_with(state, &(OrrModule){.components = LIST_OF(OrrComponentType, &tank, &depot)});
    load(host, "a, b, bare = CreateEntity(), CreateEntity(), CreateEntity()\n"
               "a:AddComponent('Tank'); b:AddComponent('Tank').millilitres = 1500\n"
               "Depot.litres = Depot.litres + 1\n"
               "function Update() print(a.Tank.millilitres, b.Tank.litres, bare.Tank) end");
    OrrWorld *world = orr_engine_world(host->engine);
    OrrEntity entity;
    size_t count = 0;
    for (; !orr_entity_is_none(entity = orr_world_entity_with(world, &tank, count)); count++)
        ((Tank *)orr_world_component(world, entity, &tank))->litres -= 1;
    assert_int_equal(count, 2);
    assert_null(orr_world_component(world, get(host, "bare", ORR_TYPE_ENTITY).entity, &tank));
    assert_near(((const Tank *)orr_world_component(world, (OrrEntity){0}, &depot))->litres, 9, 0);
    step(host, 0.1);
    assert_printed(host, "7000\t0.5\tnil\n");
    assert_fails(host, "Depot.millilitres = 1", "Depot.millilitres: the pump gives 250 at a time");
}

static void variables_read_and_write_the_hosts_state(void **state) {
    static const OrrVariable litres = {.field = STORED(Tank, litres, FLOAT, .flags = 0)};
    static const OrrVariable millilitres = {.field =
                                                FIELD("millilitres", INT, .get = get_millilitres)};
    static const OrrConstant knot = {"KNOT", .value = {.type = ORR_TYPE_DOUBLE, .f64 = 0.5}};
    static Tank tank = {3};
    Host *host =
        start_with(state, &(OrrModule){.variables = LIST_OF(OrrVariable, &litres, &millilitres),
                                       .constants = LIST_OF(OrrConstant, &knot),
                                       .user = &tank});
    load(host, "litres = litres + KNOT\nfunction Update() print(litres, millilitres) end");
    assert_near(tank.litres, 3.5, 0);
    tank.litres = 2;
    step(host, 0.1);
    assert_printed(host, "2.0\t2000\n");
    assert_fails(host, "litres = 'full'", "litres: expected a number");
    assert_fails(host, "millilitres = 1", "millilitres: it is read-only");
}

BINDING(reenter) {
    Host *host = call->user;
    OrrValue at = orr_vec3_value((float[]){4, 5, 6});
    call->results[1].boolean = orr_engine_step(host->engine, 0.1, &host->err) ||
                               orr_engine_reload(host->engine, &host->err) ||
                               orr_engine_load(host->engine, "main.lua", &host->err);
    return orr_world_set(call->world, args[0].entity, "Transform.position", at, err) &&
           orr_engine_call(host->engine, "Where", args, 1, ORR_TYPE_VEC3, &call->results[0], err);
}

static void a_binding_may_call_back_but_not_step(void **state) {
    static const OrrFunction move = {"Move", .call = reenter, .params = {FIELD("entity", ENTITY)},
                                     .results = {FIELD("at", VEC3), FIELD("stepped", BOOL)}};
    Host *host =
        start_with(state, &(OrrModule){.functions = LIST_OF(OrrFunction, &move), .user = *state});
    load(host, "function Where(e) return e:GetPosition() * 2 end\n"
               "StartTask(function() Wait(0) print(CreateEntity():Move()) end)");
    step(host, 0.1);
    assert_printed(host, "Vec3(8, 10, 12)\tfalse\n");
    assert_non_null(strstr(host->err.message, "from inside a script's call"));
    assert_fails(host, "function Where(e) return e:Move() end Where(CreateEntity())",
                 "nested too deeply");
}

static void a_faulty_declaration_is_refused_by_name(void **state) {
    static const OrrFunction taken = {"CreateCube", .call = add_up};
    Host *host = *state;
    OrrEngineDesc desc = {
        .modules = LIST_OF(OrrModule, &(OrrModule){.functions = LIST_OF(OrrFunction, &taken)})};
    assert_refused(host, orr_engine_create(&desc, &host->err), "'CreateCube': the name is taken");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        HOST_TEST(functions_have_defaults_overloads_and_variadics),
        HOST_TEST(enums_flags_lists_and_records_pass_both_ways),
        HOST_TEST(a_binding_calls_the_function_that_a_script_passed),
        HOST_TEST(a_hosts_callback_reaches_scene_and_entity_scripts),
        HOST_TEST(a_struct_type_has_its_parents_fields_and_methods),
        HOST_TEST(components_and_settings_are_shared_with_scripts),
        HOST_TEST(variables_read_and_write_the_hosts_state),
        HOST_TEST(a_binding_may_call_back_but_not_step),
        HOST_TEST(a_faulty_declaration_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
