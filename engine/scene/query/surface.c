#include "scene/query/surface.h"

#include <string.h>

static void find_uv(const OrrSurfacePoint *point, const OrrMapping *mapping, float tiling,
                    float uv[2]) {
    const OrrGeometry *geometry = point->geometry;
    float(*uvs)[2] = mapping->sampler.uv_set && geometry->uvs2 ? geometry->uvs2 : geometry->uvs;
    float scaled[2] = {0}, cosine = 1, sine = 0;
    for (int corner = 0; corner < 3; corner++)
        for (int i = 0; i < 2; i++)
            scaled[i] += uvs[point->corners[corner]][i] * point->weights[corner] * tiling *
                         mapping->scale[i];
    if (mapping->rotation != 0) {
        cosine = cosf(mapping->rotation * (float)ORR_PI / 180);
        sine = sinf(mapping->rotation * (float)ORR_PI / 180);
    }
    uv[0] = cosine * scaled[0] + sine * scaled[1] + mapping->offset[0];
    uv[1] = cosine * scaled[1] - sine * scaled[0] + mapping->offset[1];
}

static size_t wrap(int32_t texel, int32_t size, OrrWrap mode) {
    if (mode == ORR_WRAP_CLAMP || (texel >= 0 && texel < size))
        return (size_t)ORR_CLAMP(texel, 0, size - 1);
    int32_t period = mode == ORR_WRAP_MIRROR ? 2 * size : size;
    texel = (texel % period + period) % period;
    return (size_t)(texel < size ? texel : period - 1 - texel);
}

OrrLanes orr_surface_texel(const OrrSurfacePoint *point, OrrMaterialParts material,
                           OrrTextureSlot slot, const OrrImage *image) {
    static const OrrMapping plain = {.scale = {1, 1}};
    if (!image)
        return orr_lanes(1);
    const OrrMapping *mapping = material.mappings ? &material.mappings->slots[slot] : &plain;
    const int32_t sizes[2] = {(int32_t)image->width, (int32_t)image->height};
    float uv[2], shares[2];
    size_t texels[2][2];
    find_uv(point, mapping, material.base->tiling, uv);
    for (int i = 0; i < 2; i++) {
        float place = uv[i] * (float)sizes[i] - 0.5F;
        place = fabsf(place) < 1e9F ? place : 0;
        int32_t first = (int32_t)place - (place < 0);
        shares[i] = place - (float)first;
        if (mapping->sampler.filter & ORR_FILTER_NEAREST_MAGNIFIED)
            shares[i] = shares[i] >= 0.5F;
        for (int j = 0; j < 2; j++)
            texels[i][j] =
                wrap(first + j, sizes[i], i ? mapping->sampler.wrap_v : mapping->sampler.wrap_u);
    }
    OrrLanes sum = {0};
    for (int i = 0; i < 4; i++) {
        const uint8_t *pixel =
            image->pixels + (texels[1][i / 2] * image->width + texels[0][i % 2]) * 4;
        sum += (OrrLanes){pixel[0], pixel[1], pixel[2], pixel[3]} *
               ((i % 2 ? shares[0] : 1 - shares[0]) * (i / 2 ? shares[1] : 1 - shares[1]));
    }
    return orr_lanes_min(sum / 255, orr_lanes(1));
}

OrrLanes orr_surface_vertex_color(const OrrSurfacePoint *point) {
    if (!point->geometry->colors)
        return orr_lanes(1);
    OrrLanes sum = {0}, color;
    for (int corner = 0; corner < 3; corner++) {
        memcpy(&color, point->geometry->colors[point->corners[corner]], sizeof color);
        sum += color * point->weights[corner];
    }
    return sum;
}

float orr_surface_alpha(const OrrSurfacePoint *point, OrrMaterialParts material,
                        const OrrImage *color_map) {
    return material.base->color[3] * orr_surface_vertex_color(point)[3] *
           orr_surface_texel(point, material, ORR_SLOT_COLOR, color_map)[3];
}
