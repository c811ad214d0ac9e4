/* llvmpipe compiles a shader again, for a tenth of a second or more, whenever a draw differs in any
 * state that it keeps with the code, even in what makes no difference to that. These hold such
 * state steady, so that a shader is compiled once, and what one context has compiled serves
 * another. */
#include "gpu/gl.h"

/* It has Mesa take in all that has been set, which the other calls skip when there is no vertex. */
static void draw_nothing(const GladGLContext *gl) {
    gl->MultiDrawArrays(GL_POINTS, &(GLint){0}, &(GLsizei){0}, 1);
}

/* Mesa merges the attributes that share a buffer, until their vertex array has changed five times.
 */
static void wear_in_vertex_array(OrrGpu *gpu) {
    const GladGLContext *gl = &gpu->gl;
    OrrGpuBuffer buffer = {0};
    orr_gpu_buffer_store(gpu, &buffer, NULL, sizeof(float[4]));
    gl->BindBuffer(GL_ARRAY_BUFFER, buffer.id);
    gl->EnableVertexAttribArray(0);
    for (int i = 0; i < 8; i++) {
        gl->VertexAttribPointer(0, 1 + i % 2, GL_FLOAT, GL_FALSE, 0, NULL);
        draw_nothing(gl);
    }
    gl->DisableVertexAttribArray(0);
    orr_gpu_buffer_free(gpu, &buffer);
}

/* A texel buffer has no sampler, so its slot keeps that of whichever draw last had one there. This
 * fills the slots from a texture unit that is never used. */
static void reset_samplers(OrrGpu *gpu) {
    static const OrrGpuProgramDesc program = {{
        ORR_GPU_GLSL_VERSION "void main() { gl_Position = vec4(0.0); }\n",
        ORR_GPU_GLSL_VERSION "uniform sampler2D slots[16];\n"
                             "out vec4 result;\n"
                             "void main() {\n"
                             "    result = vec4(0.0);\n"
                             "    for (int i = 0; i < 16; i++)\n"
                             "        result += texelFetch(slots[i], ivec2(0), 0);\n"
                             "}\n",
    }};
    const GladGLContext *gl = &gpu->gl;
    bool is_new = !gpu->sampler_reset;
    if (is_new &&
        !(gpu->sampler_reset = orr_gpu_program_create(gpu, &program, &(OrrGpuBuildLog){0})))
        return;
    gl->UseProgram(gpu->sampler_reset->id);
    if (is_new) {
        GLint units[16];
        for (size_t i = 0; i < ORR_COUNT(units); i++)
            units[i] = ORR_GL_MAX_UNITS;
        gl->Uniform1iv(gl->GetUniformLocation(gpu->sampler_reset->id, "slots"), ORR_COUNT(units),
                       units);
    }
    draw_nothing(gl);
}

void orr_llvmpipe_prepare(OrrGpu *gpu, const OrrGpuProgram *program) {
    if (!gpu->info.draws)
        wear_in_vertex_array(gpu);
    for (size_t i = 0; i < program->inputs.count; i++) {
        if (program->inputs.items[i].type == GL_TEXTURE_BUFFER) {
            reset_samplers(gpu);
            return;
        }
    }
}

/* Of a texel buffer, it keeps whether its size is a power of two, and whether the second byte of
 * that is 0. */
size_t orr_llvmpipe_buffer_size(size_t least) {
    return least | 0x300;
}

int orr_gpu_steady_side(const OrrGpu *gpu, int least) {
    return least + (gpu->info.is_software && least > 2 && !(least & (least - 1)));
}
