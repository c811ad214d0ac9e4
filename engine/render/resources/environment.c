#include "render/resources/environment.h"
#include "core/hash.h"
#include "platform/files.h"
#include "render/resources/prefilter.h"
#include "render/resources/radiance.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool cache_path(const OrrAsset *asset, OrrPath *path) {
    char name[64];
    snprintf(name, sizeof name, "environment-%d-%016" PRIx64, ORR_PREFILTER_VERSION, asset->hash);
    return orr_path_cache(path) && orr_path_join(path, path->text, name);
}

static uint64_t checksum(const OrrAsset *asset, const OrrPrefiltered *light) {
    uint64_t hash = orr_hash_bytes(asset->hash, &light->scale, sizeof light->scale);
    return orr_hash_bytes(hash, light->texels, sizeof light->texels);
}

static OrrPrefiltered *read_cached(const OrrAsset *asset, const char *path) {
    OrrBytes bytes = {0};
    OrrError ignored;
    if (!orr_file_read(path, sizeof(OrrPrefiltered), &bytes, &ignored))
        return NULL;
    OrrPrefiltered *light = (void *)bytes.data;
    if (bytes.size == sizeof *light && light->checksum == checksum(asset, light))
        return light;
    orr_bytes_free(&bytes);
    return NULL;
}

static OrrPrefiltered *load_light(const OrrAsset *asset, OrrJobs *jobs, OrrError *err) {
    OrrPath path;
    OrrImage image = {0};
    bool has_cache = cache_path(asset, &path);
    OrrPrefiltered *light = has_cache ? read_cached(asset, path.text) : NULL;
    if (light || !orr_image_decode_hdr(asset->bytes, &image, err))
        return light;
    light = orr_alloc(1, sizeof *light);
    orr_prefilter(&image, orr_radiance_limit(&image), jobs, light);
    orr_image_free(&image);
    light->checksum = checksum(asset, light);
    OrrError ignored; /* A cache that cannot be written costs only time. */
    if (has_cache && orr_file_kind(path.text) != ORR_FILE_SPECIAL)
        orr_file_write(path.text, light, sizeof *light, &ignored);
    return light;
}

static void upload_levels(OrrGpu *gpu, const OrrPrefiltered *light, OrrGpuTexture *texture) {
    orr_gpu_texture_fit(gpu, texture,
                        (OrrGpuTextureDesc){"an environment", ORR_GPU_2D, ORR_GPU_RGB9E5,
                                            2 * ORR_PREFILTER_SIDE, ORR_PREFILTER_SIDE});
    const uint32_t *texels = light->texels;
    for (int level = 0; level < ORR_PREFILTER_LEVELS; level++) {
        int side = ORR_PREFILTER_SIDE >> level;
        OrrGpuRect rect = {2 * (ORR_PREFILTER_SIDE - side), 0, side, side};
        orr_gpu_texture_write(gpu, texture, (OrrGpuRegion){.rect = rect}, texels);
        texels += (size_t)side * (size_t)side;
    }
}

/* Each texel is stored with the three that a bilinear filter reads with it, which a software
 * renderer then fetches at once. */
static void upload_footprints(OrrGpu *gpu, const OrrPrefiltered *light, OrrGpuTexture *texture) {
    uint32_t(*footprints)[4] =
        orr_gpu_buffer_map(gpu, &texture->texels, ORR_PREFILTER_TEXELS * sizeof *footprints);
    if (!footprints)
        return;
    for (int level = 0, first = 0; level < ORR_PREFILTER_LEVELS; level++) {
        int side = ORR_PREFILTER_SIDE >> level;
        for (int i = first; i < first + side * (side - 1) - 1; i++) {
            memcpy(&footprints[i][0], &light->texels[i], sizeof(uint32_t[2]));
            memcpy(&footprints[i][2], &light->texels[i + side], sizeof(uint32_t[2]));
        }
        first += side * side;
    }
    orr_gpu_buffer_unmap(gpu, &texture->texels);
    orr_gpu_texel_buffer_attach(gpu, texture, ORR_GPU_RGBA32I);
}

bool orr_environment_upload_light(OrrGpu *gpu, OrrJobs *jobs, const OrrAsset *asset,
                                  OrrRadianceTexture *out, OrrError *err) {
    OrrPrefiltered *light = load_light(asset, jobs, err);
    if (!light)
        return false;
    out->scale = light->scale;
    (orr_gpu_info(gpu)->is_software ? upload_footprints : upload_levels)(gpu, light, &out->texture);
    free(light);
    return true;
}

bool orr_environment_upload_sky(OrrGpu *gpu, const OrrAsset *asset, OrrRadianceTexture *out,
                                OrrError *err) {
    OrrImage image = {0};
    if (!orr_image_decode_hdr(asset->bytes, &image, err))
        return false;
    uint32_t limit = (uint32_t)orr_gpu_info(gpu)->max_texture_side;
    uint32_t step = (ORR_MAX(image.width, image.height) + limit - 1) / limit;
    out->scale = orr_radiance_limit(&image);
    uint32_t *texels = orr_radiance_pack_image(&image, step, out->scale);
    orr_gpu_texture_fit(gpu, &out->texture,
                        (OrrGpuTextureDesc){"a sky", ORR_GPU_2D, ORR_GPU_RGB9E5,
                                            (int)((image.width + step - 1) / step),
                                            (int)((image.height + step - 1) / step)});
    orr_gpu_texture_write(gpu, &out->texture, (OrrGpuRegion){0}, texels);
    free(texels);
    orr_image_free(&image);
    return true;
}
