/* Passes find their inputs by name, and nothing is left over from the pass before. */
#include "check.h"
#include "gpu/gpu.h"
#include "window/surface.h"

#include <string.h>

typedef struct Stage {
    OrrSurface *surface;
    OrrGpu *gpu;
    OrrGpuProgram *program;
    OrrGpuTexture source, result;
} Stage;

static const char vertex[] = ORR_GPU_GLSL_VERSION
    "void main() { gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4 - 1, 0, 1); }";
static const char fragment[] =
    ORR_GPU_GLSL_VERSION "uniform sampler2D source; uniform float gain = 0.5; out vec4 result;"
                         "void main() { result = texture(source, vec2(0.5)) * gain; }";

static int create(void **state) {
    Stage *stage = *state = test_calloc(1, sizeof *stage);
    OrrError err;
    if (!(stage->surface = orr_surface_open_headless(&err)) ||
        !(stage->gpu = orr_gpu_create(orr_surface_gl_loader(stage->surface), &err)))
        fail_msg("%s", err.message);
    stage->program = orr_gpu_program_create(stage->gpu, &(OrrGpuProgramDesc){{vertex, fragment}},
                                            &(OrrGpuBuildLog){0});
    OrrGpuTextureDesc desc = {"a texel", ORR_GPU_2D, ORR_GPU_RGBA8, 1, 1};
    orr_gpu_texture_fit(stage->gpu, &stage->source, desc);
    orr_gpu_texture_fit(stage->gpu, &stage->result, desc);
    orr_gpu_texture_write(stage->gpu, &stage->source, (OrrGpuRegion){0}, (uint8_t[]){200, 0, 0, 0});
    return !stage->program;
}

static int destroy(void **state) {
    Stage *stage = *state;
    orr_gpu_program_destroy(stage->gpu, stage->program);
    orr_gpu_texture_free(stage->gpu, &stage->source);
    orr_gpu_texture_free(stage->gpu, &stage->result);
    orr_gpu_destroy(stage->gpu);
    orr_surface_close(stage->surface);
    test_free(stage);
    return 0;
}

/* Returns the result's red. */
static int draw(Stage *stage, OrrGpuInput source, const float *gain, OrrGpuBlend blend) {
    uint8_t texel[4];
    orr_gpu_begin_pass(stage->gpu,
                       &(OrrGpuPassDesc){"a test",
                                         {{&stage->result}},
                                         .inputs = {{"gain", .numbers = gain}, source}});
    orr_gpu_draw(stage->gpu, &(OrrGpuDraw){stage->program, {.blend = blend}, .count = 3});
    orr_gpu_texture_read(stage->gpu, &stage->result, texel);
    return texel[0];
}

static void no_input_or_state_outlasts_its_pass(void **state) {
    Stage *stage = *state;
    OrrGpuInput source = {"source", &stage->source};
    OrrError err;
    assert_int_equal(draw(stage, source, &(float){0.25F}, ORR_GPU_REPLACE), 50);
    assert_int_equal(draw(stage, source, NULL, ORR_GPU_OVER), 150);
    assert_int_equal(draw(stage, (OrrGpuInput){"source"}, NULL, ORR_GPU_REPLACE), 0);
    assert_true(orr_gpu_check(stage->gpu, &err));
}

static void a_missing_input_and_a_feedback_loop_are_named(void **state) {
    Stage *stage = *state;
    OrrError err;
    draw(stage, (OrrGpuInput){"source", &stage->source}, NULL, ORR_GPU_REPLACE);
    assert_int_equal(draw(stage, (OrrGpuInput){0}, &(float){1}, ORR_GPU_REPLACE), 100);
    assert_false(orr_gpu_check(stage->gpu, &err));
    assert_string_equal(err.message, "the pass for a test has no input 'source' for its shader");
    draw(stage, (OrrGpuInput){"source", &stage->result}, NULL, ORR_GPU_REPLACE);
    assert_false(orr_gpu_check(stage->gpu, &err));
    assert_non_null(strstr(err.message, "reads 'source', which it also draws to"));
    assert_true(orr_gpu_check(stage->gpu, &err));
}

static void a_texture_too_large_fails_once_and_leaves_no_object(void **state) {
    Stage *stage = *state;
    uint32_t objects = orr_gpu_info(stage->gpu)->objects;
    OrrError err;
    OrrGpuTexture huge = {0};
    orr_gpu_texture_fit(stage->gpu, &huge, (OrrGpuTextureDesc){"a map", .width = 1 << 20, 1});
    orr_gpu_begin_pass(stage->gpu, &(OrrGpuPassDesc){"a map", {{&huge, .clears = true}}});
    assert_false(orr_gpu_check(stage->gpu, &err));
    assert_non_null(strstr(err.message, "a map of 1048576x1 is over the graphics driver's limit"));
    assert_int_equal(orr_gpu_info(stage->gpu)->objects, objects);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_input_or_state_outlasts_its_pass),
        cmocka_unit_test(a_missing_input_and_a_feedback_loop_are_named),
        cmocka_unit_test(a_texture_too_large_fails_once_and_leaves_no_object)};
    return cmocka_run_group_tests(tests, create, destroy);
}
