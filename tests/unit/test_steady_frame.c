/* A frame that makes nothing new allocates nothing. The linker sends the engine's calls of the
 * allocator through the counters here. */
#include "runtime/simulation/simulation.h"
#include "scratch_folder.h"
#include "script/vm/vm.h"

#include <stdatomic.h>

static atomic_size_t allocations; /* NOLINT(*-avoid-non-const-global-variables) */

/* NOLINTBEGIN: the linker chooses these names. */
#define COUNTED(name, parameters, arguments)                                                       \
    void *__real_##name parameters;                                                                \
    void *__wrap_##name parameters;                                                                \
    void *__wrap_##name parameters {                                                               \
        allocations++;                                                                             \
        return __real_##name arguments;                                                            \
    }
COUNTED(malloc, (size_t size), (size))
COUNTED(calloc, (size_t count, size_t size), (count, size))
COUNTED(realloc, (void *block, size_t size), (block, size))
COUNTED(strdup, (const char *text), (text))
/* NOLINTEND */

static size_t arena_bytes(const OrrSimulation *simulation) {
    size_t bytes = 0;
    for (size_t i = 0; i < simulation->arenas.count; i++)
        bytes += simulation->arenas.items[i]->used;
    return bytes;
}

static void a_steady_frame_allocates_nothing(ORR_UNUSED void **state) {
    put_file("main.lua", "local hub = CreateEntity()\n"
                         "for i = 1, 10000 do\n"
                         "  local cube = CreateCube()\n"
                         "  SetParent(cube, hub) SetRotationSpeed(cube, i)\n"
                         "  if i % 10 == 0 then AttachScript(cube, 'bob.lua') end\n"
                         "end\n"
                         "function Update() SetRotation(hub, 0, GetTime(), 0) end\n");
    put_file("bob.lua", "function Init(self) self.t = 0 end\n"
                        "function Update(self, dt)\n"
                        "  self.t = self.t + dt\n"
                        "  SetPosition(self.entity, 0, math.sin(self.t), 0)\n"
                        "end\n"
                        "function LateUpdate(self) self.entity:SetColor(self.t % 1, 0, 0) end\n");
    OrrError err;
    OrrSimulation *simulation = orr_simulation_create(
        &(OrrSimulationDesc){.memory_limit = 64 * ORR_MB, .width = 64, .height = 64}, &err);
    assert_true(simulation && orr_simulation_open(simulation, "main.lua", &err) &&
                orr_simulation_set_up(simulation, &err));
    const OrrFrameInput input = {.dt = 1.0 / 60, .width = 64, .height = 64};
    for (int frame = 0; frame < 3; frame++)
        orr_simulation_step(simulation, &input);

    size_t bytes = arena_bytes(simulation);
    assert_true(atomic_exchange(&allocations, 0) > 0);
    for (int frame = 0; frame < 100; frame++) {
        orr_simulation_step(simulation, &input);
        assert_int_equal(arena_bytes(simulation), bytes);
    }
    assert_int_equal(allocations, 0);
    assert_int_equal(orr_scripts_problems(simulation->scripts)->count, 0);
    orr_simulation_destroy(simulation);
}

int main(void) {
    const struct CMUnitTest tests[] = {IN_SCRATCH_FOLDER(a_steady_frame_allocates_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
