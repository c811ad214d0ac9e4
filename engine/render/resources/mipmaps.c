#include "render/resources/mipmaps.h"

enum { PIXELS_PER_JOB = 16384 };

typedef struct Halving {
    const OrrImage *from;
    OrrImage to;
    const OrrSrgbTables *srgb;
} Halving;

/* The source pixels under one of the result's along an axis, from twice its index on. */
typedef struct Taps {
    uint32_t count;
    float weights[3];
} Taps;

static Taps taps_at(size_t index, uint32_t source_size) {
    if (source_size == 1)
        return (Taps){1, {1}};
    if (source_size % 2 == 0)
        return (Taps){2, {0.5F, 0.5F}};
    uint32_t half = source_size / 2;
    float unit = 1 / (float)source_size;
    return (Taps){3, {(float)(half - index) * unit, (float)half * unit, (float)(index + 1) * unit}};
}

static void halve_pixel(const Halving *job, size_t x, size_t y, const Taps *down) {
    const OrrSrgbTables *srgb = job->srgb;
    Taps across = taps_at(x, job->from->width);
    float sums[4] = {0.5F, 0.5F, 0.5F, 0.5F}; /* So that truncating rounds. */
    for (size_t j = 0; j < down->count; j++) {
        const uint8_t *pixel = job->from->pixels + ((y * 2 + j) * job->from->width + x * 2) * 4;
        for (size_t i = 0; i < across.count; i++, pixel += 4) {
            float weight = down->weights[j] * across.weights[i];
            for (int c = 0; c < 4; c++)
                sums[c] +=
                    weight * (float)(srgb && c < 3 ? srgb->word_of_byte[pixel[c]] : pixel[c]);
        }
    }
    uint8_t *out = job->to.pixels + (y * job->to.width + x) * 4;
    for (int c = 0; c < 4; c++)
        out[c] = srgb && c < 3 ? srgb->byte_of_word[(uint16_t)sums[c]] : (uint8_t)sums[c];
}

static void halve_rows(void *user, size_t begin, size_t end) {
    const Halving *job = user;
    for (size_t y = begin; y < end; y++) {
        Taps down = taps_at(y, job->from->height);
        for (size_t x = 0; x < job->to.width; x++)
            halve_pixel(job, x, y, &down);
    }
}

OrrImage orr_mipmap_halve(const OrrImage *image, const OrrSrgbTables *srgb, OrrJobs *jobs) {
    uint32_t width = ORR_MAX(image->width / 2, 1), height = ORR_MAX(image->height / 2, 1);
    Halving job = {image, {width, height, orr_alloc((size_t)width * height, 4), NULL}, srgb};
    orr_jobs_for(jobs, height, PIXELS_PER_JOB / width + 1, halve_rows, &job);
    return job.to;
}

OrrImage orr_mipmap_premultiply(const OrrImage *image, const OrrSrgbTables *srgb,
                                float *solid_alpha) {
    const double least_hardness = 0.55;
    size_t count = (size_t)image->width * image->height;
    uint64_t sum = 0, squares = 0;
    uint8_t most = 0;
    for (const uint8_t *alpha = image->pixels + 3; alpha < image->pixels + count * 4; alpha += 4) {
        sum += *alpha;
        squares += (uint64_t)*alpha * *alpha;
        most = ORR_MAX(most, *alpha);
    }
    /* Alpha that is all 0 or `most` has the greatest variance that its mean allows. */
    double mean = (double)sum / (double)count,
           variance = (double)squares / (double)count - mean * mean;
    *solid_alpha = variance > least_hardness * mean * (most - mean) ? (float)most / 255 : 0;
    if (sum == count * 255)
        return (OrrImage){0};
    OrrImage out = {image->width, image->height, orr_alloc(count, 4)};
    for (size_t i = 0; i < count * 4; i++)
        out.pixels[i] = i % 4 == 3 ? image->pixels[i]
                                   : srgb->byte_of_word[srgb->word_of_byte[image->pixels[i]] *
                                                        image->pixels[i | 3] / 255];
    return out;
}
