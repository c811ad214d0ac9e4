/* The parts of lighting that are worked out on the CPU. */
#include "render/lighting/clusters.h"
#include "render/resources/brdf_table.h"
#include "render/resources/prefilter.h"
#include "render/resources/radiance.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

static float random_between(uint32_t *seed, float low, float high) {
    *seed = *seed * 1664525 + 1013904223;
    return low + (high - low) * (float)(*seed >> 8) / (1 << 24);
}

/* As OpenGL defines GL_RGB9_E5. */
static void unpack(uint32_t texel, float scale, float rgb[3]) {
    for (int i = 0; i < 3; i++)
        rgb[i] = (float)(texel >> (9 * i) & 511) * ldexpf(scale, (int)(texel >> 27) - 15 - 9);
}

static void packed_radiance_keeps_nine_bits_at_any_brightness(void **state) {
    (void)state;
    uint32_t seed = 1;
    for (int i = 0; i < 10000; i++) {
        float peak = exp2f(random_between(&seed, -12, 17.9F)), back[3];
        float rgb[3] = {peak / 3, peak, 0};
        unpack(orr_radiance_pack(rgb, 4), 4, back);
        for (int c = 0; c < 3; c++)
            assert_float_equal(back[c] / peak, rgb[c] / peak, 1.0F / 500);
    }
}

/* A sky of radiance 1, with a one-pixel sun in red alone that no half float could hold. */
enum { SKY_WIDTH = 512, SKY_HEIGHT = 256, SUN_X = 300, SUN_Y = 40 };
static const double sun_radiance = 200000;

/* What the sun adds to a texel: its share of the GGX lobe around `direction`. */
static double sun_in_lobe(const float direction[3], double alpha) {
    double angle = (SUN_Y + 0.5) / SKY_HEIGHT * M_PI;
    double longitude = ((SUN_X + 0.5) / SKY_WIDTH - 0.5) * 2 * M_PI;
    double cosine = sin(angle) * (cos(longitude) * direction[0] + sin(longitude) * direction[2]) +
                    cos(angle) * direction[1];
    double area = sin(angle) * 2 * M_PI * M_PI / (SKY_WIDTH * SKY_HEIGHT);
    double k = (alpha * alpha - 1) / 2, b = k + 1; /* The lobe is c / (k * c + b)^2. */
    double whole = fabs(k) < 1e-4 ? M_PI : 2 * M_PI * (log((k + b) / b) - k / (k + b)) / (k * k);
    return sun_radiance * area * fmax(cosine, 0) / pow(k * cosine + b, 2) / whole;
}

static void prefiltering_spreads_a_sun_as_the_lobe_does_and_keeps_even_light(void **state) {
    (void)state;
    size_t count = (size_t)SKY_WIDTH * SKY_HEIGHT * 3;
    OrrImage sky = {SKY_WIDTH, SKY_HEIGHT, NULL, orr_alloc(count, sizeof(float))};
    for (size_t i = 0; i < count; i++)
        sky.radiance[i] = 1;
    sky.radiance[(size_t)(SUN_Y * SKY_WIDTH + SUN_X) * 3] += (float)sun_radiance;
    OrrPrefiltered *light = orr_alloc(1, sizeof *light);
    orr_prefilter(&sky, orr_radiance_limit(&sky), NULL, light);

    const uint32_t *texel = light->texels + (size_t)ORR_PREFILTER_SIDE * ORR_PREFILTER_SIDE;
    for (int level = 1; level < ORR_PREFILTER_LEVELS; level++) {
        int side = ORR_PREFILTER_SIDE >> level;
        for (int i = 0; i < side * side; i++) {
            int x = i % side, y = i / side;
            float direction[3], rgb[3];
            orr_octahedral_direction(x, y, side, direction);
            unpack(*texel++, light->scale, rgb);
            double expected = 1 + sun_in_lobe(direction, pow(orr_prefilter_roughness(level), 2));
            assert_float_equal(rgb[0] / expected, 1, 0.05);
            assert_float_equal(rgb[1], 1, rgb[0] / 500);
        }
    }
    free(light);
    orr_image_free(&sky);
}

static void the_brdf_table_has_the_values_known_in_closed_form(void **state) {
    (void)state;
    enum { LAST = ORR_BRDF_TABLE_SIZE - 1 };
    OrrBrdfTable table;
    orr_brdf_table_fill(table);
    for (int i = 1; i <= LAST; i++) {
        double n_dot_v = pow((double)i / LAST, 2), fresnel = pow(1 - n_dot_v, 5);
        assert_float_equal(table[0][i][0] / 65535.0, 1 - fresnel, 0.001);
        assert_float_equal(table[0][i][1] / 65535.0, fresnel, 0.001);
        assert_float_equal((table[LAST][i][0] + table[LAST][i][1]) / 65535.0,
                           1 - n_dot_v * log(1 + 1 / n_dot_v), 0.005);
    }
}

enum { WIDTH = 333, HEIGHT = 200, LIGHTS = 300 };

/* Compares a random point's list with the lights that reach it. Returns how many do. */
static size_t check_point(const OrrClusters *clusters, const OrrClusterDesc *desc, uint32_t *seed,
                          size_t *listed) {
    float x = random_between(seed, 0, WIDTH), y = random_between(seed, 0, HEIGHT);
    float depth = exp2f(random_between(seed, -3, 5));
    const float *slopes = desc->frustum->slopes;
    float at[3] = {(x / WIDTH * 2 - 1) * slopes[0] * depth,
                   (y / HEIGHT * 2 - 1) * slopes[1] * depth, depth};
    int slice = (int)(log2f(depth) * clusters->slice_factor + clusters->slice_shift);
    int row = ORR_CLAMP(slice, 0, clusters->counts[2] - 1) * clusters->counts[1] +
              (int)y / clusters->tile;
    OrrClusterCell cell =
        clusters->cells.items[row * clusters->counts[0] + (int)x / clusters->tile];
    *listed += cell.end - cell.begin;

    size_t reaching = 0;
    for (uint32_t i = 0; i < desc->count; i++) {
        const float *centre = desc->bounds[i].at;
        bool is_listed = cell.begin < cell.end && clusters->lights.items[cell.begin] == i;
        float distance = hypotf(hypotf(centre[0] - at[0], centre[1] - at[1]), centre[2] - at[2]);
        cell.begin += is_listed;
        if (distance < desc->bounds[i].radius * 0.999F) {
            assert_true(is_listed);
            reaching++;
        }
    }
    assert_int_equal(cell.begin, cell.end); /* So they were in order. */
    return reaching;
}

/* Returns how many lights are listed for each that reaches a point. */
static double check_clusters(size_t budget) {
    uint32_t seed = 7;
    OrrFrustum frustum = orr_frustum_of(
        &(OrrView){.eye = orr_matrix_identity, .fov = 70, .near = 0.1F, .far = 40}, WIDTH, HEIGHT);
    OrrLightBound bounds[LIGHTS];
    for (int i = 0; i < LIGHTS; i += orr_frustum_touches(&frustum, bounds[i].at, bounds[i].radius))
        bounds[i] = (OrrLightBound){{random_between(&seed, -20, 20), random_between(&seed, -10, 10),
                                     random_between(&seed, -5, 30)},
                                    random_between(&seed, 0.1F, 7)};
    OrrClusterDesc desc = {&frustum, WIDTH, HEIGHT, bounds, LIGHTS, 0, budget};
    OrrClusters clusters = {0};
    orr_clusters_build(&clusters, &desc);
    assert_true(clusters.lights.count <= budget && clusters.cells.count <= budget);
    size_t listed = 0, reaching = 0;
    for (int i = 0; i < 20000; i++)
        reaching += check_point(&clusters, &desc, &seed, &listed);
    orr_clusters_free(&clusters);
    return (double)listed / (double)reaching;
}

static void a_cluster_lists_every_light_that_reaches_it_and_few_others(void **state) {
    (void)state;
    assert_true(check_clusters(1 << 20) < 2);
}

static void clusters_over_their_budget_grow_coarser_and_lose_no_light(void **state) {
    (void)state;
    check_clusters(5000);
    check_clusters(LIGHTS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(packed_radiance_keeps_nine_bits_at_any_brightness),
        cmocka_unit_test(prefiltering_spreads_a_sun_as_the_lobe_does_and_keeps_even_light),
        cmocka_unit_test(the_brdf_table_has_the_values_known_in_closed_form),
        cmocka_unit_test(a_cluster_lists_every_light_that_reaches_it_and_few_others),
        cmocka_unit_test(clusters_over_their_budget_grow_coarser_and_lose_no_light),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
