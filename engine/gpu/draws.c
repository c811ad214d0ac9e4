/* Sets all that a draw describes, and finds its program's inputs by name. */
#include "gpu/gl.h"

#include <string.h>

/* llvmpipe holds every triangle, and colours none, until it is flushed. Given many meshes in
 * slices, it needs less memory, and colours one slice while it transforms the next. */
enum { SLICE_INSTANCES = 1024, SLICE_VERTICES = 12288 };

static void set_state(OrrGpu *gpu, const OrrGpuState *state) {
    static const GLenum factors[][3] = {
        [ORR_GPU_OVER] = {GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA},
        [ORR_GPU_ADD] = {GL_ONE, GL_ONE, GL_ONE_MINUS_SRC_ALPHA},
        [ORR_GPU_MULTIPLY] = {GL_ZERO, GL_SRC_COLOR, GL_ONE},
        [ORR_GPU_MIX] = {GL_CONSTANT_ALPHA, GL_ONE_MINUS_CONSTANT_ALPHA,
                         GL_ONE_MINUS_CONSTANT_ALPHA}};
    const GladGLContext *gl = &gpu->gl;
    const OrrGpuState *old = gpu->bound.has_state ? &gpu->bound.state : NULL;
    if (!old || old->cull != state->cull || old->is_clockwise != state->is_clockwise) {
        orr_gl_switch(gpu, GL_CULL_FACE, state->cull);
        gl->FrontFace(state->is_clockwise ? GL_CW : GL_CCW);
    }
    if (!old || old->depth != state->depth || old->clamps_depth != state->clamps_depth) {
        orr_gl_switch(gpu, GL_DEPTH_TEST, state->depth);
        orr_gl_switch(gpu, GL_DEPTH_CLAMP, state->clamps_depth);
        gl->DepthMask(state->depth >= ORR_GPU_DEPTH_WRITE);
        gl->DepthFunc(state->depth == ORR_GPU_DEPTH_WRITE_NEARER ? GL_GREATER : GL_GEQUAL);
    }
    if (!old || old->blend != state->blend || old->mix != state->mix) {
        orr_gl_switch(gpu, GL_BLEND, state->blend);
        const GLenum *factor = factors[state->blend];
        gl->BlendFuncSeparate(factor[0], factor[1], factor[0], factor[2]);
        gl->BlendColor(0, 0, 0, state->mix);
    }
    gpu->bound.has_state = true;
    gpu->bound.state = *state;
}

static const OrrGpuInput *find_among(OrrGpuInputs inputs, const char *name) {
    for (size_t i = 0; i < inputs.count && inputs.items[i].name; i++)
        if (inputs.items[i].name[0] == name[0] && strcmp(inputs.items[i].name, name) == 0)
            return &inputs.items[i];
    return NULL;
}

static const OrrGpuInput *find_input(const OrrGpu *gpu, const OrrGpuDraw *draw, const char *name) {
    const OrrGpuInput *input = find_among(draw->inputs, name);
    if (!input)
        input = find_among((OrrGpuInputs){gpu->pass.inputs, ORR_GPU_MAX_PASS_INPUTS}, name);
    return input ? input : find_among(gpu->pass.shared, name);
}

static bool is_output(const OrrGpuPassDesc *pass, const OrrGpuTexture *texture) {
    for (int i = 0; i < ORR_GPU_MAX_COLORS; i++)
        if (pass->colors[i].texture == texture)
            return true;
    return pass->depth.texture == texture;
}

static void bind_texture(OrrGpu *gpu, const OrrGlInput *wanted, const OrrGpuInput *given) {
    const OrrGpuTexture *texture = given->texture;
    GLuint id = texture ? texture->id : 0, unit = (GLuint)wanted->place;
    if (texture && is_output(&gpu->pass, texture))
        orr_gl_fail(gpu, ORR_ERROR_VALUE, "the pass for %s reads '%s', which it also draws to",
                    gpu->pass.label, wanted->name);
    if (!id || gpu->bound.textures[unit] != id) {
        gpu->gl.ActiveTexture(GL_TEXTURE0 + unit);
        gpu->gl.BindTexture(wanted->type, gpu->bound.textures[unit] = id);
    }
    OrrGpuSampler sampler = given->sampler;
    if (texture && texture->desc.levels == 1)
        sampler.mipmaps = ORR_GPU_FIRST_LEVEL;
    id = orr_gl_sampler(gpu, sampler);
    if (gpu->bound.samplers[unit] != id)
        gpu->gl.BindSampler(unit, gpu->bound.samplers[unit] = id);
}

static void set_numbers(const GladGLContext *gl, const OrrGlInput *wanted, const float *numbers) {
    const PFNGLUNIFORM1FVPROC vectors[] = {gl->Uniform2fv, gl->Uniform3fv, gl->Uniform4fv};
    if (wanted->type == GL_FLOAT)
        gl->Uniform1fv(wanted->place, 1, numbers);
    else if (wanted->type == GL_INT || wanted->type == GL_BOOL)
        gl->Uniform1i(wanted->place, numbers == wanted->initial
                                         ? wanted->initial_integer
                                         : (GLint)ORR_CLAMP(numbers[0], -2e9F, 2e9F));
    else
        vectors[wanted->type - GL_FLOAT_VEC2](wanted->place, 1, numbers);
}

static void bind_input(OrrGpu *gpu, const OrrGpuDraw *draw, const OrrGlInput *wanted) {
    static const OrrGpuInput nothing = {0};
    const GladGLContext *gl = &gpu->gl;
    const OrrGpuInput *given = find_input(gpu, draw, wanted->name);
    if (!given && !draw->program->has_optional_inputs)
        orr_gl_fail(gpu, ORR_ERROR_NOT_FOUND, "the pass for %s has no input '%s' for its shader",
                    gpu->pass.label, wanted->name);
    given = given ? given : &nothing;
    if (wanted->kind == ORR_GL_SAMPLER)
        bind_texture(gpu, wanted, given);
    else if (wanted->kind == ORR_GL_NUMBERS)
        set_numbers(gl, wanted, given->numbers ? given->numbers : wanted->initial);
    else if (given->size)
        gl->BindBufferRange(GL_UNIFORM_BUFFER, (GLuint)wanted->place, given->block->id,
                            (GLintptr)given->offset, (GLsizeiptr)given->size);
    else
        gl->BindBufferBase(GL_UNIFORM_BUFFER, (GLuint)wanted->place,
                           given->block ? given->block->id : 0);
}

static const void *as_pointer(size_t offset) {
    return (const void *)offset; /* NOLINT(performance-no-int-to-ptr) */
}

/* OpenGL 4.1 cannot start a draw at a given instance, so the attributes start there. */
static void bind_attributes(OrrGpu *gpu, const OrrGpuDraw *draw, uint32_t first_instance) {
    const GladGLContext *gl = &gpu->gl;
    const OrrGpuBuffer *bound = NULL;
    for (GLuint i = 0; i < ORR_GPU_MAX_ATTRIBUTES; i++) {
        const OrrGpuAttribute *attribute = &draw->attributes[i];
        bool is_read = attribute->buffer && draw->program->attributes >> i & 1;
        if (is_read != (gpu->enabled_attributes >> i & 1)) {
            (is_read ? gl->EnableVertexAttribArray : gl->DisableVertexAttribArray)(i);
            gpu->enabled_attributes ^= 1U << i;
        }
        if (!is_read)
            continue;
        if (bound != attribute->buffer)
            gl->BindBuffer(GL_ARRAY_BUFFER, (bound = attribute->buffer)->id);
        size_t skipped = attribute->divisor ? first_instance / attribute->divisor : 0;
        gl->VertexAttribPointer(i, attribute->floats ? attribute->floats : 4,
                                attribute->floats ? GL_FLOAT : GL_UNSIGNED_BYTE, !attribute->floats,
                                attribute->stride,
                                as_pointer(attribute->offset + skipped * attribute->stride));
        gl->VertexAttribDivisor(i, attribute->divisor);
    }
}

static void begin_slice(OrrGpu *gpu, uint64_t vertices) {
    if (gpu->info.is_software && gpu->unflushed >= SLICE_VERTICES) {
        gpu->gl.Flush();
        gpu->unflushed = 0;
    }
    gpu->unflushed += vertices;
}

static void submit(OrrGpu *gpu, const OrrGpuDraw *draw) {
    static const GLenum modes[] = {GL_TRIANGLES, GL_TRIANGLE_STRIP, GL_LINES, GL_POINTS};
    const GladGLContext *gl = &gpu->gl;
    uint32_t instances = ORR_MAX(draw->instances, 1);
    if (!draw->indices) {
        bind_attributes(gpu, draw, 0);
        uint32_t most = gpu->info.is_software ? SLICE_VERTICES : draw->count;
        for (uint32_t done = 0; done < draw->count; done += most) {
            begin_slice(gpu, (uint64_t)ORR_MIN(most, draw->count - done) * instances);
            gl->DrawArraysInstanced(modes[draw->primitive], (GLint)(draw->first + done),
                                    (GLsizei)ORR_MIN(most, draw->count - done), (GLsizei)instances);
        }
        return;
    }
    gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, draw->indices->id);
    uint32_t slice = gpu->info.is_software ? SLICE_INSTANCES : instances;
    for (uint32_t done = 0; done < instances; done += slice) {
        begin_slice(gpu, (uint64_t)draw->count * ORR_MIN(slice, instances - done));
        bind_attributes(gpu, draw, done);
        gl->DrawElementsInstancedBaseVertex(
            modes[draw->primitive], (GLsizei)draw->count,
            draw->has_short_indices ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT,
            as_pointer((size_t)draw->first * (draw->has_short_indices ? 2 : 4)),
            (GLsizei)ORR_MIN(slice, instances - done), (GLint)draw->base_vertex);
    }
}

void orr_gpu_draw(OrrGpu *gpu, const OrrGpuDraw *draw) {
    const OrrGpuProgram *program = draw->program;
    if (gpu->failure.code || !program)
        return;
    if (gpu->bound.program != program) {
        if (gpu->info.is_software)
            orr_llvmpipe_prepare(gpu, program);
        gpu->gl.UseProgram((gpu->bound.program = program)->id);
    }
    OrrGpuRect scissor = draw->scissor.width ? draw->scissor : gpu->pass.scissor;
    if (!gpu->bound.has_state || memcmp(&scissor, &gpu->bound.scissor, sizeof scissor) != 0)
        orr_gl_set_scissor(gpu, scissor);
    set_state(gpu, &draw->state);
    for (size_t i = 0; i < program->inputs.count; i++)
        bind_input(gpu, draw, &program->inputs.items[i]);
    if (draw->counters)
        gpu->gl.BindBufferBase(GL_ATOMIC_COUNTER_BUFFER, 0, draw->counters->id);
    if (gpu->failure.code)
        return;
    if (draw->primitive == ORR_GPU_POINTS)
        orr_gl_switch(gpu, GL_PROGRAM_POINT_SIZE, draw->sizes_points);
    submit(gpu, draw);
    gpu->info.draws++;
}
