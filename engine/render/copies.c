#include "render/copies.h"
#include "render/mipmaps.h"

#include <stdlib.h>

static OrrCopy *copy_of(OrrCopies *copies, OrrAsset *asset) {
    if (!asset->gpu_index) {
        ORR_PUSH(*copies, (OrrCopy){.asset = orr_asset_retain(asset)});
        asset->gpu_index = (uint32_t)copies->count;
    }
    return &copies->items[asset->gpu_index - 1];
}

static void upload_targets(OrrDevice *device, OrrCopy *copy) {
    const GladGLContext *gl = &device->gl;
    const OrrGeometry *geometry = &copy->asset->geometry;
    const void *layers[] = {geometry->target_positions, geometry->target_normals,
                            geometry->target_tangents};
    GLsizeiptr size =
                   (GLsizeiptr)(sizeof(float[3]) * geometry->target_count * geometry->vertex_count),
               offset = 0;
    copy->targets = orr_gl_create(device, ORR_GL_BUFFER);
    gl->BindBuffer(GL_TEXTURE_BUFFER, copy->targets);
    gl->BufferData(GL_TEXTURE_BUFFER, size * (1 + !!layers[1] + !!layers[2]), NULL, GL_STATIC_DRAW);
    for (size_t i = 0; i < ORR_COUNT(layers); i++) {
        if (!layers[i])
            continue;
        gl->BufferSubData(GL_TEXTURE_BUFFER, offset, size, layers[i]);
        offset += size;
    }
    copy->target_texture = orr_gl_create(device, ORR_GL_TEXTURE);
    orr_gl_bind_texture(device, ORR_UNIT_MORPH_TARGETS, GL_TEXTURE_BUFFER, copy->target_texture);
    gl->TexBuffer(GL_TEXTURE_BUFFER, GL_RGB32F, copy->targets);
}

/* NULL if it has none. */
static float *joints_as_floats(const OrrGeometry *geometry) {
    float *joints = geometry->joints ? orr_alloc(geometry->vertex_count, sizeof(float[4])) : NULL;
    for (size_t vertex = 0; joints && vertex < geometry->vertex_count; vertex++)
        for (size_t i = 0; i < 4; i++)
            joints[vertex * 4 + i] = geometry->joints[vertex][i];
    return joints;
}

/* Attributes lie one after another, so that a pass fetches only those that it uses. */
static void upload_mesh(OrrDevice *device, OrrCopy *copy) {
    const GladGLContext *gl = &device->gl;
    const OrrGeometry *geometry = &copy->asset->geometry;
    float *joints = joints_as_floats(geometry);
    const void *arrays[] = {
        geometry->positions, geometry->normals, geometry->uvs, geometry->tangents,
        geometry->colors,    geometry->uvs2,    joints,        geometry->weights};
    const int floats[] = {3, 3, 2, 4, 4, 2, 4, 4};
    size_t column = geometry->vertex_count * sizeof(float), size = 0, offset = 0;
    for (size_t i = 0; i < ORR_COUNT(arrays); i++)
        size += arrays[i] ? column * (size_t)floats[i] : 0;

    copy->vertex_array = orr_gl_create(device, ORR_GL_VERTEX_ARRAY);
    copy->vertices = orr_gl_create(device, ORR_GL_BUFFER);
    copy->indices = orr_gl_create(device, ORR_GL_BUFFER);
    gl->BindVertexArray(copy->vertex_array);
    gl->BindBuffer(GL_ARRAY_BUFFER, copy->vertices);
    gl->BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)size, NULL, GL_STATIC_DRAW);
    for (GLuint i = 0; i < ORR_COUNT(arrays); i++) {
        if (!arrays[i])
            continue;
        size = column * (size_t)floats[i];
        gl->BufferSubData(GL_ARRAY_BUFFER, (GLintptr)offset, (GLsizeiptr)size, arrays[i]);
        orr_gl_attribute(device, ORR_ATTRIBUTE_POSITION + i, floats[i], 0, offset, 0);
        offset += size;
    }
    free(joints);
    if (geometry->target_count)
        upload_targets(device, copy);
    gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, copy->indices);
    gl->BufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(geometry->index_count * sizeof(uint32_t)),
                   geometry->indices, GL_STATIC_DRAW);
}

void orr_copies_bind_mesh(OrrDevice *device, OrrCopies *copies, OrrAsset *asset) {
    OrrCopy *copy = copy_of(copies, asset);
    if (copy->vertex_array)
        device->gl.BindVertexArray(copy->vertex_array);
    else
        upload_mesh(device, copy);
    if (copy->target_texture)
        orr_gl_bind_texture(device, ORR_UNIT_MORPH_TARGETS, GL_TEXTURE_BUFFER,
                            copy->target_texture);
}

/* Levels that are too large for the driver are left out. */
static GLuint upload_texture(OrrDevice *device, const OrrImage *image, const OrrSrgbTables *srgb) {
    const GladGLContext *gl = &device->gl;
    int levels = 0, skipped = 0;
    for (uint32_t side = ORR_MAX(image->width, image->height); side; side /= 2) {
        if (side > (uint32_t)device->max_texture_side)
            skipped++;
        else
            levels++;
    }
    GLuint texture = orr_gl_create_texture(device, GL_TEXTURE_2D, levels, GL_REPEAT);
    if (device->anisotropy > 1) /* For a scene's own shaders, which use no sampler object. */
        gl->TexParameterf(GL_TEXTURE_2D, GL_TEXTURE_MAX_ANISOTROPY_EXT, device->anisotropy);

    OrrImage reduced = {0};
    for (int level = -skipped; level < levels; level++) {
        if (level > -skipped) {
            OrrImage next = orr_mipmap_halve(image, srgb, device->jobs);
            orr_image_free(&reduced);
            reduced = next;
            image = &reduced;
        }
        if (level >= 0)
            gl->TexImage2D(GL_TEXTURE_2D, level, srgb ? GL_SRGB8_ALPHA8 : GL_RGBA8,
                           (GLsizei)image->width, (GLsizei)image->height, 0, GL_RGBA,
                           GL_UNSIGNED_BYTE, image->pixels);
    }
    orr_image_free(&reduced);
    return texture;
}

GLuint orr_copies_texture(OrrDevice *device, OrrCopies *copies, OrrAsset *asset,
                          const OrrSrgbTables *srgb) {
    OrrCopy *copy = copy_of(copies, asset);
    GLuint *texture = srgb ? &copy->srgb : &copy->linear;
    if (!*texture)
        *texture = upload_texture(device, &asset->image, srgb);
    return *texture;
}

OrrRadianceTexture orr_copies_environment(OrrDevice *device, OrrCopies *copies, OrrAsset *asset,
                                          bool as_sky) {
    OrrCopy *copy = copy_of(copies, asset);
    OrrRadianceTexture *wanted = as_sky ? &copy->sky : &copy->light;
    if (wanted->texture || copy->is_broken)
        return *wanted;
    OrrError err = {0};
    copy->is_broken = as_sky ? !orr_environment_upload_sky(device, asset, wanted, &err)
                             : !orr_environment_upload_light(device, asset, wanted, &err);
    if (copy->is_broken) {
        orr_log(device->log, ORR_LOG_ERROR, "environment '%s': %s", asset->name, err.message);
        device->stats.asset_errors++;
    }
    return *wanted;
}

static void remove_copy(OrrDevice *device, OrrCopies *copies, size_t index) {
    OrrCopy *copy = &copies->items[index];
    OrrAsset *asset = copy->asset;
    orr_gl_delete(device, ORR_GL_VERTEX_ARRAY, &copy->vertex_array);
    orr_gl_delete(device, ORR_GL_BUFFER, &copy->vertices);
    orr_gl_delete(device, ORR_GL_BUFFER, &copy->indices);
    orr_gl_delete(device, ORR_GL_BUFFER, &copy->targets);
    orr_gl_delete(device, ORR_GL_TEXTURE, &copy->target_texture);
    orr_gl_delete(device, ORR_GL_TEXTURE, &copy->linear);
    orr_gl_delete(device, ORR_GL_TEXTURE, &copy->srgb);
    orr_gl_delete(device, ORR_GL_TEXTURE, &copy->light.texture);
    orr_gl_delete(device, ORR_GL_TEXTURE, &copy->sky.texture);
    *copy = copies->items[--copies->count];
    copy->asset->gpu_index = (uint32_t)index + 1;
    asset->gpu_index = 0;
    orr_asset_release(asset);
}

void orr_copies_sweep(OrrDevice *device, OrrCopies *copies) {
    for (size_t i = copies->count; i-- > 0;)
        if (copies->items[i].asset->references == copies->items[i].asset->pins + 1)
            remove_copy(device, copies, i);
}

void orr_copies_free(OrrDevice *device, OrrCopies *copies) {
    while (copies->count)
        remove_copy(device, copies, copies->count - 1);
    free(copies->items);
    *copies = (OrrCopies){0};
}
