/* The job pool, rotations and matrices, the log and suggestions. */
#include "check.h"
#include "core/jobs.h"
#include "core/log.h"
#include "core/math.h"
#include "core/random.h"
#include "core/suggest.h"
#include "core/text.h"

#include <string.h>

static void visit(void *user, size_t begin, size_t end) {
    for (size_t i = begin; i < end; i++)
        ((int *)user)[i]++;
}

static void a_loop_visits_each_index_once(ORR_UNUSED void **state) {
    enum { MOST = 600 };
    for (int threads = 0; threads <= 5; threads++) {
        OrrJobs *jobs = threads ? orr_jobs_create(threads) : NULL;
        int visits[MOST] = {0};
        for (size_t count = 0; count < MOST; count++)
            orr_jobs_for(jobs, count, 1 + count % 17, visit, visits);
        for (int i = 0; i < MOST; i++)
            assert_int_equal(visits[i], MOST - 1 - i);
        orr_jobs_destroy(jobs);
    }
}

static void assert_same_rotation(const float a[4], const float b[4]) {
    float sign = a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3] < 0 ? -1 : 1;
    for (int i = 0; i < 4; i++)
        assert_near(a[i], sign * b[i], 2e-6);
}

static void euler_angles_survive_a_round_trip(ORR_UNUSED void **state) {
    OrrRandom random = orr_random_seeded(1, 0);
    for (int n = 0; n < 5000; n++) {
        float degrees[3], back[3], quat[4];
        for (int i = 0; i < 3; i++)
            degrees[i] = (float)((orr_random_unit(&random) * 2 - 1) * (i ? 179 : 89));
        orr_quat_from_euler(degrees, quat);
        orr_quat_to_euler(quat, back);
        for (int i = 0; i < 3; i++)
            assert_near(back[i], degrees[i], 1e-3);
    }
}

static void angles_at_and_beyond_the_poles_come_back_as_the_same_rotation(ORR_UNUSED void **state) {
    static const float pitches[] = {90, -90, 89.999F, -89.9999F, 90.01F, 180, 270, -1000};
    for (size_t i = 0; i < ORR_COUNT(pitches); i++) {
        for (int yaw = -180; yaw <= 180; yaw += 45) {
            float back[3], quat[4], again[4];
            orr_quat_from_euler((float[]){pitches[i], (float)yaw, 25}, quat);
            orr_quat_to_euler(quat, back);
            orr_quat_from_euler(back, again);
            assert_same_rotation(quat, again);
        }
    }
}

static OrrMatrix join(const float p[3], const float q[4], const float s[3]) {
    float x = q[0], y = q[1], z = q[2], w = q[3];
    OrrMatrix m = {{{1 - 2 * (y * y + z * z), 2 * (x * y - w * z), 2 * (x * z + w * y), p[0]},
                    {2 * (x * y + w * z), 1 - 2 * (x * x + z * z), 2 * (y * z - w * x), p[1]},
                    {2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y), p[2]}}};
    for (int i = 0; i < 9; i++)
        m.rows[i / 3][i % 3] *= s[i % 3];
    return m;
}

static void assert_same_matrix(const OrrMatrix *a, const OrrMatrix *b) {
    for (int i = 0; i < 12; i++)
        assert_near(a->rows[i / 4][i % 4], b->rows[i / 4][i % 4], 1e-5);
}

static void a_matrix_splits_and_inverts_with_any_mirror_or_zero_scale(ORR_UNUSED void **state) {
    static const float sizes[] = {2, -0.5F, 0};
    for (int n = 0; n < 27 * 8; n++) {
        int turn = n / 27;
        float scale[3] = {sizes[n % 3], sizes[n / 3 % 3], sizes[n / 9 % 3]}, quat[4], position[3];
        bool is_flat = scale[0] * scale[1] * scale[2] == 0;
        orr_quat_from_euler((float[]){45.0F * (float)turn, 70.0F * (float)turn, 0}, quat);
        OrrMatrix matrix = join((float[]){1, 2, 3}, quat, scale), inverse;
        orr_matrix_split(&matrix, position, quat, scale);
        OrrMatrix again = join(position, quat, scale);
        assert_same_matrix(&matrix, &again);
        assert_int_equal(orr_matrix_invert(&matrix, &inverse), !is_flat);
        if (!is_flat) {
            again = orr_matrix_multiply(&inverse, &matrix);
            assert_same_matrix(&again, &orr_matrix_identity);
        }
    }
}

static void a_short_decimal_reads_back_equal(ORR_UNUSED void **state) {
    static const double numbers[] = {0, 0.1, -0.3, 1e-7, 123.456, 99999.5, 16777216};
    for (size_t i = 0; i < ORR_COUNT(numbers); i++)
        assert_near(orr_float_widen((float)numbers[i]), numbers[i], 0);
    assert_near(orr_float_widen(1.0F / 3), 1.0F / 3, 0);
}

static void keep(void *user, ORR_UNUSED OrrLogKind kind, const char *message) {
    orr_text_clear(user);
    orr_text_put(user, message);
}

static void the_log_escapes_whatever_could_drive_a_terminal(ORR_UNUSED void **state) {
    static const char *const cases[][2] = {{"caf\xc3\xa9\t%s\r\n\xe2\x82\xac", NULL},
                                           {"\x1b[2J\a\x7f", "\\x1b[2J\\x07\\x7f"},
                                           {"over\rwrite", "over\\x0dwrite"},
                                           {"\xc2\x9b \x9b", "\\xc2\\x9b \\x9b"}};
    OrrText text = {0};
    OrrLog log = {keep, &text};
    for (size_t i = 0; i < ORR_COUNT(cases); i++) {
        orr_log(&log, ORR_LOG_PRINT, "%s", cases[i][0]);
        assert_string_equal(text.data, cases[i][cases[i][1] != NULL]);
    }
    orr_log_bytes(&log, ORR_LOG_PRINT, "a\0b", 3);
    assert_string_equal(text.data, "a\\x00b");
    orr_text_free(&text);
}

static void only_a_close_name_is_suggested(ORR_UNUSED void **state) {
    static const char *const known[] = {"SetColor", "SetScale", "roughness", "x", "near", "fear"};
    static const char *const cases[][2] = {{"set_color", "SetColor"}, {"SetColour", "SetColor"},
                                           {"SetSacle", "SetScale"},  {"rough", "roughness"},
                                           {"dear", "fear"},          {"y", ""},
                                           {"Explode", ""},           {"", ""}};
    for (size_t i = 0; i < ORR_COUNT(cases); i++) {
        OrrSuggestion suggestion = {.wrong = cases[i][0]};
        for (size_t k = 0; k < ORR_COUNT(known); k++)
            orr_suggest_offer(&suggestion, known[k]);
        assert_string_equal(suggestion.best, cases[i][1]);
    }
    char endless[999] = "";
    OrrSuggestion suggestion = {.wrong = memset(endless, 'a', sizeof endless - 1)};
    orr_suggest_offer(&suggestion, endless + 1);
    assert_false(orr_suggest_append(&suggestion, &(OrrError){0}));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_loop_visits_each_index_once),
        cmocka_unit_test(euler_angles_survive_a_round_trip),
        cmocka_unit_test(angles_at_and_beyond_the_poles_come_back_as_the_same_rotation),
        cmocka_unit_test(a_matrix_splits_and_inverts_with_any_mirror_or_zero_scale),
        cmocka_unit_test(a_short_decimal_reads_back_equal),
        cmocka_unit_test(the_log_escapes_whatever_could_drive_a_terminal),
        cmocka_unit_test(only_a_close_name_is_suggested),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
