#include "render/gi/environment_samples.h"
#include "core/memory.h"
#include "render/resources/prefilter.h"

#include <cglm/cglm.h>
#include <stdlib.h>
#include <string.h>

/* Bounced light comes from anywhere, so this share of the samples ignores brightness. */
static const double even_share = 0.55;

typedef struct Texel {
    float direction[3], light[3], area, weight;
} Texel;

typedef struct Cell {
    Texel *texels;
    size_t count;
    double weight, mean[3], variance[3];
    double spread;
} Cell;

static void fill_texels(const float *radiance, int side, Texel *texels) {
    int count = (side - 1) * (side - 1);
    double total = 1e-30;
    for (int i = 0; i < count; i++) {
        Texel *texel = &texels[i];
        int x = i % (side - 1), y = i / (side - 1);
        orr_octahedral_direction((float)x, (float)y, side, texel->direction);
        float nearness = glm_vec3_norm_one(texel->direction);
        texel->area = (x % (side - 2) ? 2.0F : 1) * (y % (side - 2) ? 2.0F : 1) * nearness *
                      nearness * nearness / (float)((side - 2) * (side - 2));
        for (int c = 0; c < 3; c++)
            texel->light[c] = texel->area * (radiance ? radiance[(y * 2 * side + x) * 3 + c] : 1);
        total += glm_vec3_hadd(texel->light);
    }
    for (int i = 0; i < count; i++)
        texels[i].weight = (float)(even_share * texels[i].area / (4 * ORR_PI) +
                                   (1 - even_share) * glm_vec3_hadd(texels[i].light) / total);
}

static Cell cell_of(Texel *texels, size_t count) {
    Cell cell = {.texels = texels, .count = count};
    for (size_t i = 0; i < count; i++) {
        cell.weight += texels[i].weight;
        for (int axis = 0; axis < 3; axis++) {
            double place = texels[i].direction[axis];
            cell.mean[axis] += texels[i].weight * place;
            cell.variance[axis] += texels[i].weight * place * place;
        }
    }
    for (int axis = 0; axis < 3; axis++) {
        cell.mean[axis] /= cell.weight;
        cell.variance[axis] = cell.variance[axis] / cell.weight - cell.mean[axis] * cell.mean[axis];
    }
    cell.spread = sqrt(2 * fmax(cell.variance[0] + cell.variance[1] + cell.variance[2], 0));
    return cell;
}

/* Heavy cells are cut first, and wide ones sooner than narrow, which parts a sun from its sky. */
static double urgency(const Cell *cell) {
    return cell->count > 1 ? cell->weight * sqrt(cell->spread + 0.05) : 0;
}

/* Cuts across the cell's longest axis, into it and the one after it. */
static void split(Cell *cells) {
    Cell cell = cells[0];
    int axis = cell.variance[1] > cell.variance[0];
    axis = cell.variance[2] > cell.variance[axis] ? 2 : axis;
    size_t low = 0;
    for (size_t i = 0; i < cell.count; i++) {
        Texel texel = cell.texels[i];
        if (texel.direction[axis] < cell.mean[axis]) {
            cell.texels[i] = cell.texels[low];
            cell.texels[low++] = texel;
        }
    }
    low = ORR_CLAMP(low, 1, cell.count - 1);
    cells[0] = cell_of(cell.texels, low);
    cells[1] = cell_of(cell.texels + low, cell.count - low);
}

static OrrEnvironmentSample sample_of(const Cell *cell) {
    OrrEnvironmentSample sample = {.spread = (float)cell->spread};
    for (int axis = 0; axis < 3; axis++)
        sample.direction[axis] = (float)cell->mean[axis];
    glm_vec3_normalize(sample.direction);
    for (size_t i = 0; i < cell->count; i++) {
        glm_vec3_add(sample.light, cell->texels[i].light, sample.light);
        sample.area += cell->texels[i].area;
    }
    return sample;
}

void orr_environment_sample(const float *radiance, int side, OrrEnvironmentSample *samples,
                            int count) {
    size_t texel_count = (size_t)(side - 1) * (size_t)(side - 1);
    Texel *texels = orr_alloc(texel_count, sizeof *texels);
    fill_texels(radiance, side, texels);
    Cell cells[ORR_MAX_ENVIRONMENT_SAMPLES] = {cell_of(texels, texel_count)};
    for (int made = 1; made < count; made++) {
        int heaviest = 0;
        for (int i = 1; i < made; i++)
            if (urgency(&cells[i]) > urgency(&cells[heaviest]))
                heaviest = i;
        memmove(&cells[heaviest + 1], &cells[heaviest], (size_t)(made - heaviest) * sizeof *cells);
        split(&cells[heaviest]);
    }
    for (int i = 0; i < count; i++)
        samples[i] = sample_of(&cells[i]);
    free(texels);
}
