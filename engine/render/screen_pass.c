#include "render/screen_pass.h"

enum { POSITION, UV, COLOR, SCREEN_SIZE }; /* Locations in screen.vert. */

GLuint orr_screen_pass_add_image(OrrDevice *device, int width, int height, const uint8_t *pixels) {
    GLuint texture = orr_gl_create_texture(device, GL_TEXTURE_2D, 1, GL_CLAMP_TO_EDGE);
    device->gl.TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                          pixels);
    return texture;
}

static void place_picture(const GladGLContext *gl, const OrrTarget *picture,
                          const OrrScreenDesc *desc) {
    int left = desc->picture_left, bottom = desc->height - desc->picture_top - picture->height;
    if (!picture->framebuffer)
        return;
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, picture->framebuffer);
    gl->BlitFramebuffer(0, 0, picture->width, picture->height, left, bottom, left + picture->width,
                        bottom + picture->height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

static void bind_triangles(OrrDevice *device, OrrScreenPass *pass, const OrrScreenDesc *desc) {
    const GladGLContext *gl = &device->gl;
    size_t stride = sizeof *desc->vertices;
    if (!pass->vertex_array)
        pass->vertex_array = orr_gl_create(device, ORR_GL_VERTEX_ARRAY);
    gl->BindVertexArray(pass->vertex_array);
    orr_stream_write(device, &pass->vertices, GL_ARRAY_BUFFER, desc->vertices,
                     desc->vertex_count * stride);
    orr_stream_write(device, &pass->indices, GL_ELEMENT_ARRAY_BUFFER, desc->indices,
                     desc->index_count * sizeof *desc->indices);
    orr_gl_attribute(device, POSITION, 2, stride, offsetof(OrrScreenVertex, position), 0);
    orr_gl_attribute(device, UV, 2, stride, offsetof(OrrScreenVertex, uv), 0);
    gl->EnableVertexAttribArray(COLOR);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    const void *color = (const void *)offsetof(OrrScreenVertex, color);
    gl->VertexAttribPointer(COLOR, 4, GL_UNSIGNED_BYTE, GL_TRUE, (GLsizei)stride, color);
    gl->VertexAttrib2f(SCREEN_SIZE, (float)desc->width, (float)desc->height);
}

static void draw_runs(OrrDevice *device, const OrrScreenDesc *desc) {
    const GladGLContext *gl = &device->gl;
    gl->Disable(GL_CULL_FACE);
    gl->Disable(GL_DEPTH_TEST);
    gl->Enable(GL_BLEND);
    gl->BlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    gl->Enable(GL_SCISSOR_TEST);
    for (size_t i = 0; i < desc->run_count; i++) {
        const OrrScreenRun *run = &desc->runs[i];
        /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
        const void *first = (const void *)(run->first_index * sizeof *desc->indices);
        if (run->right <= run->left || run->bottom <= run->top)
            continue;
        gl->Scissor(run->left, desc->height - run->bottom, run->right - run->left,
                    run->bottom - run->top);
        orr_gl_bind_texture(device, ORR_UNIT_IMAGE, GL_TEXTURE_2D, run->image);
        gl->DrawElementsBaseVertex(GL_TRIANGLES, (GLsizei)run->index_count, GL_UNSIGNED_SHORT,
                                   first, (GLint)run->first_vertex);
    }
    gl->Disable(GL_SCISSOR_TEST);
    gl->Disable(GL_BLEND);
}

bool orr_screen_pass_draw(OrrDevice *device, OrrScreenPass *pass, OrrPrograms *programs,
                          const OrrTarget *picture, const OrrScreenDesc *desc, OrrError *err) {
    OrrPicture whole = {.width = desc->width, .height = desc->height};
    if (!orr_target_begin(device, &pass->target, &whole, desc->background, err) ||
        !orr_programs_use(device, programs, ORR_SHADER_SCREEN, 0, err))
        return false;
    device->gl.Disable(GL_FRAMEBUFFER_SRGB);
    place_picture(&device->gl, picture, desc);
    bind_triangles(device, pass, desc);
    draw_runs(device, desc);
    return orr_device_check(device, err);
}

void orr_screen_pass_free(OrrDevice *device, OrrScreenPass *pass) {
    orr_target_free(device, &pass->target);
    orr_stream_free(device, &pass->vertices);
    orr_stream_free(device, &pass->indices);
    orr_gl_delete(device, ORR_GL_VERTEX_ARRAY, &pass->vertex_array);
}
