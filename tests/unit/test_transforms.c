/* World matrices: the plain kernel against the formulas, and every faster way against that. */
#include "core/jobs.h"
#include "core/random.h"
#include "world/kernels.h"
#include "world_fixture.h"

static float between(OrrRandom *random, double low, double high) {
    return (float)(low + orr_random_unit(random) * (high - low));
}

static void draw(OrrRandom *random, double low, double high, float out[3]) {
    for (int i = 0; i < 3; i++)
        out[i] = between(random, low, high);
}

/* The reference: each entity's rotation is the image of its three axes, in double precision. */
typedef struct Body {
    OrrEntity entity;
    struct Body *parent;
    float position[3], scale[3];
    double axes[3][3];
} Body;

/* Rodrigues' formula. */
static void turn(Body *body, const double axis[3], double degrees) {
    double length = hypot(hypot(axis[0], axis[1]), axis[2]);
    double k[3] = {axis[0] / length, axis[1] / length, axis[2] / length};
    double s = sin(degrees * M_PI / 180), c = cos(degrees * M_PI / 180);
    for (int a = 0; a < 3; a++) {
        double *out = body->axes[a], v[3] = {out[0], out[1], out[2]};
        double along = k[0] * v[0] + k[1] * v[1] + k[2] * v[2];
        for (int i = 0; i < 3; i++) {
            int j = (i + 1) % 3, l = (i + 2) % 3;
            out[i] = v[i] * c + (k[j] * v[l] - k[l] * v[j]) * s + k[i] * along * (1 - c);
        }
    }
}

static void set_euler(Body *body, const float degrees[3]) {
    for (int i = 0; i < 9; i++)
        body->axes[i / 3][i % 3] = i % 4 == 0;
    turn(body, (double[]){0, 0, 1}, degrees[2]);
    turn(body, (double[]){1, 0, 0}, degrees[0]);
    turn(body, (double[]){0, 1, 0}, degrees[1]);
}

static void to_parent(const Body *body, const double v[3], double out[3]) {
    double x = v[0], y = v[1], z = v[2];
    for (int i = 0; i < 3; i++)
        out[i] = body->axes[0][i] * x + body->axes[1][i] * y + body->axes[2][i] * z;
}

static void assert_placed(const Body *body, const OrrMatrix *matrix) {
    double point[3] = {1, -2, 3};
    float actual[3];
    orr_matrix_point(matrix, (float[]){1, -2, 3}, actual);
    for (; body; body = body->parent) {
        for (int i = 0; i < 3; i++)
            point[i] *= body->scale[i];
        to_parent(body, point, point);
        for (int i = 0; i < 3; i++)
            point[i] += body->position[i];
    }
    for (int i = 0; i < 3; i++)
        assert_near(actual[i], point[i], 1e-4);
}

static bool is_within(const Body *body, const Body *top) {
    while (body && body != top)
        body = body->parent;
    return body;
}

enum { BODIES = 40 };

static void create(OrrWorld *world, Body *body) {
    *body = (Body){.entity = new_entity(world, NULL, ORR_ROOT), .scale = {1, 1, 1}};
    set_euler(body, (float[3]){0});
}

static void replace_with_descendants(OrrWorld *world, Body *bodies, const Body *top) {
    bool is_gone[BODIES];
    orr_entity_destroy(world, top->entity);
    for (int i = 0; i < BODIES; i++) {
        is_gone[i] = is_within(&bodies[i], top);
        assert_int_equal(orr_entity_is_alive(world, bodies[i].entity), !is_gone[i]);
    }
    for (int i = 0; i < BODIES; i++)
        if (is_gone[i])
            create(world, &bodies[i]);
}

static void reparent(OrrWorld *world, Body *body, Body *parent) {
    bool is_cycle = is_within(parent, body);
    assert_int_equal(orr_entity_set_parent(world, body->entity, parent ? parent->entity : ORR_ROOT,
                                           false, &(OrrError){0}),
                     !is_cycle);
    if (!is_cycle)
        body->parent = parent;
}

static void spin(OrrWorld *world, Body *body, OrrRandom *random) {
    float v[3];
    double axis[3];
    draw(random, -1, 1, v);
    const float row[4] = {v[0], v[1], v[2], between(random, -2000, 2000)};
    orr_transforms_spin(world, &body->entity.index, &row, 1, 0.5F);
    to_parent(body, (double[]){v[0], v[1], v[2]}, axis);
    turn(body, axis, row[3] / 2);
}

static void random_operations_agree_with_the_formulas(ORR_UNUSED void **state) {
    OrrWorld *world = new_world(NULL);
    OrrRandom random = orr_random_seeded(1, 0);
    Body bodies[BODIES];
    world->kernels = &orr_plain_kernels;
    for (int i = 0; i < BODIES; i++)
        create(world, &bodies[i]);
    for (int step = 0; step < 100000; step++) {
        Body *body = &bodies[orr_random_bits(&random) % BODIES];
        uint64_t action = orr_random_bits(&random) % 20;
        float degrees[3];
        if (action < 5) {
            reparent(world, body, action ? &bodies[orr_random_bits(&random) % BODIES] : NULL);
        } else if (action < 7) {
            draw(&random, -3, 3, body->position);
            orr_entity_set_position(world, body->entity, body->position);
        } else if (action < 9) {
            draw(&random, -1.2, 1.2, body->scale);
            orr_entity_set_scale(world, body->entity, body->scale);
        } else if (action < 11) {
            draw(&random, -1000, action == 9 ? 1000 : 3e7, degrees);
            set_euler(body, degrees);
            orr_entity_set_euler(world, body->entity, degrees);
        } else if (action < 13) {
            spin(world, body, &random);
        } else if (action < 14) {
            replace_with_descendants(world, bodies, body);
        } else if (action < 19) {
            assert_placed(body, orr_entity_matrix(world, body->entity));
        } else {
            orr_transforms_update(world);
            for (int i = 0; i < BODIES; i++)
                assert_placed(&bodies[i], &world->matrices[bodies[i].entity.index]);
        }
    }
    orr_world_destroy(world);
}

/* Enough that the top level and the next are each shared between threads, with a ragged end. */
enum { FOREST = 50003 };

static OrrWorld *run_forest(const OrrKernels *kernels, OrrJobs *jobs) {
    OrrWorld *world = new_world(jobs);
    OrrRandom random = orr_random_seeded(2, 0);
    static _Alignas(16) float spins[FOREST][4];
    static uint32_t spinning[FOREST];
    size_t count = 0;
    world->kernels = kernels;
    for (uint32_t i = 0; i < FOREST; i++) {
        uint32_t parent = i < 20000 ? 0 : (uint32_t)(orr_random_bits(&random) % i);
        OrrEntity entity = new_entity(world, NULL, orr_entity_at(world, parent));
        float v[3];
        draw(&random, -2, 2, v);
        orr_entity_set_position(world, entity, v);
        orr_entity_set_scale(world, entity, v);
        draw(&random, -720, 720, v);
        if (i % 5)
            orr_entity_set_euler(world, entity, v);
        if (i % 3) {
            draw(&random, -1, 1, spins[count]);
            spins[count][3] = i % 7 ? v[0] : 0;
            spinning[count++] = entity.index;
        }
    }
    for (int frame = 0; frame < 3; frame++) {
        orr_transforms_spin(world, spinning, spins, count, 1.0F / 60);
        orr_transforms_update(world);
    }
    return world;
}

static void every_vector_width_and_thread_count_gives_the_same_bits(ORR_UNUSED void **state) {
    const OrrKernels *kernels[3];
    OrrJobs *jobs = orr_jobs_create(4);
    OrrWorld *plain = run_forest(&orr_plain_kernels, NULL);
    for (size_t i = 0, count = orr_kernels_available(kernels); i < count; i++) {
        print_message("%s\n", kernels[i]->name);
        OrrWorld *fast = run_forest(kernels[i], jobs);
        assert_memory_equal(fast->matrices, plain->matrices, (FOREST + 1) * sizeof(OrrMatrix));
        assert_memory_equal(fast->locals, plain->locals, (FOREST + 1) * sizeof(OrrLocal));
        orr_world_destroy(fast);
    }
    orr_world_destroy(plain);
    orr_jobs_destroy(jobs);
}

static void a_rotator_keeps_its_size_and_its_time_for_an_hour(ORR_UNUSED void **state) {
    OrrWorld *world = new_world(NULL);
    Body body;
    create(world, &body);
    for (int frame = 0; frame < 3600 * 64; frame++)
        orr_transforms_spin(world, &body.entity.index, &(const float[4]){1, 2, 3, 37}, 1,
                            1.0F / 64);
    turn(&body, (double[]){1, 2, 3}, 37 * 3600);
    const OrrMatrix *matrix = orr_entity_matrix(world, body.entity);
    assert_near(orr_matrix_determinant(matrix), 1, 1e-5);
    for (int i = 0; i < 9; i++)
        assert_near(matrix->rows[i % 3][i / 3], body.axes[i / 3][i % 3], 2e-3);
    orr_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_operations_agree_with_the_formulas),
        cmocka_unit_test(every_vector_width_and_thread_count_gives_the_same_bits),
        cmocka_unit_test(a_rotator_keeps_its_size_and_its_time_for_an_hour),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
