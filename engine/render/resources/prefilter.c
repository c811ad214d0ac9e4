/* Sampling at random would scatter a small sun into speckles. Instead every pixel's light goes into
 * a quadtree on each face of the cube, and a texel sums the whole sky from that: in small patches
 * near its own direction, where the lobe changes quickly, and in large ones further off. */
#include "render/resources/prefilter.h"
#include "render/resources/radiance.h"

#include <cglm/cglm.h>
#include <stdlib.h>

enum {
    TREE_DEPTHS = 6,
    ROOT_SIDE = 4,
    LEAF_SIDE = ROOT_SIDE << (TREE_DEPTHS - 1),
    BLOCK_SIDE = 4, /* Texels are filtered in squares that share one walk of the tree. */
    BLOCK_TEXELS = BLOCK_SIDE * BLOCK_SIDE,
};

typedef struct Patch {
    float light[3];  /* Radiance times solid angle. */
    float area;      /* Solid angle. */
    float centre[3]; /* Of its light, so that a sun keeps its place in a patch of any size. */
} Patch;

typedef struct Filter {
    const OrrImage *image;
    Patch *tree[TREE_DEPTHS];
    float scale, alpha;
    int side;
    uint32_t *texels;
} Filter;

typedef struct Block {
    float centre[3], radius;
    float directions[3][BLOCK_TEXELS];
    float light[3][BLOCK_TEXELS], weights[BLOCK_TEXELS];
} Block;

float orr_prefilter_roughness(int level) {
    return 1.5F - sqrtf(2.25F - 2 * (float)level / (ORR_PREFILTER_LEVELS - 1));
}

void orr_octahedral_direction(float x, float y, int side, float direction[3]) {
    float u = x / (float)(side - 2) * 2 - 1, v = y / (float)(side - 2) * 2 - 1;
    vec3 point = {u, 1 - fabsf(u) - fabsf(v), v};
    if (point[1] < 0) { /* A place just beyond an edge comes out just across the seam. */
        point[0] = (1 - fabsf(v)) * copysignf(1, u);
        point[2] = (1 - fabsf(u)) * copysignf(1, v);
        point[1] = -fabsf(1 - fabsf(point[0]) - fabsf(point[2]));
    }
    glm_vec3_normalize_to(point, direction);
}

static Patch *patch_at(const Filter *filter, int depth, int face, int x, int y) {
    int side = ROOT_SIDE << depth;
    return &filter->tree[depth][(face * side + y) * side + x];
}

static Patch *leaf_towards(const Filter *filter, const float d[3]) {
    float x = fabsf(d[0]), y = fabsf(d[1]), z = fabsf(d[2]);
    int axis = x >= y && x >= z ? 0 : y >= z ? 1 : 2;
    float sign = d[axis] < 0 ? -1 : 1, reach = 0.5F / fabsf(d[axis]);
    float u = axis == 0 ? -sign * d[2] : axis == 1 ? d[0] : sign * d[0];
    float v = axis == 1 ? sign * d[2] : -d[1];
    int column = (int)((u * reach + 0.5F) * LEAF_SIDE), row = (int)((v * reach + 0.5F) * LEAF_SIDE);
    return patch_at(filter, TREE_DEPTHS - 1, axis * 2 + (sign < 0), ORR_MIN(column, LEAF_SIDE - 1),
                    ORR_MIN(row, LEAF_SIDE - 1));
}

/* Pixels larger than a leaf are cut into pieces, so that no leaf is left empty. */
static void fill_leaves(const Filter *filter) {
    const OrrImage *image = filter->image;
    size_t across = (8 * LEAF_SIDE + image->width - 1) / image->width;
    size_t down = (4 * LEAF_SIDE + image->height - 1) / image->height;
    size_t columns = image->width * across, rows = image->height * down;
    vec2 *compass = orr_alloc(columns, sizeof *compass);
    for (size_t x = 0; x < columns; x++) {
        float longitude = (((float)x + 0.5F) / (float)columns - 0.5F) * 2 * GLM_PIf;
        glm_vec2_copy((vec2){cosf(longitude), sinf(longitude)}, compass[x]);
    }
    for (size_t y = 0; y < rows; y++) {
        float angle = ((float)y + 0.5F) / (float)rows * GLM_PIf;
        float ring = sinf(angle), height = cosf(angle);
        float area = ring * 2 * GLM_PIf * GLM_PIf / (float)(columns * rows);
        for (size_t x = 0; x < columns; x++) {
            float *rgb = &image->radiance[(y / down * image->width + x / across) * 3];
            vec3 direction = {ring * compass[x][0], height, ring * compass[x][1]};
            Patch *leaf = leaf_towards(filter, direction);
            float brightness = (rgb[0] + rgb[1] + rgb[2]) / filter->scale + 1e-8F;
            glm_vec3_muladds(rgb, area, leaf->light);
            glm_vec3_muladds(direction, brightness * area, leaf->centre);
            leaf->area += area;
        }
    }
    free(compass);
}

static void build_tree(Filter *filter) {
    for (int depth = 0; depth < TREE_DEPTHS; depth++)
        filter->tree[depth] =
            orr_alloc((size_t)6 * ROOT_SIDE * ROOT_SIDE << 2 * depth, sizeof(Patch));
    fill_leaves(filter);
    for (int depth = TREE_DEPTHS - 1; depth >= 0; depth--) {
        int side = ROOT_SIDE << depth;
        for (int i = 0; i < 6 * side * side; i++) {
            Patch *patch = &filter->tree[depth][i];
            if (depth > 0) {
                Patch *parent = patch_at(filter, depth - 1, i / (side * side), i % side / 2,
                                         i / side % side / 2);
                glm_vec3_add(parent->light, patch->light, parent->light);
                glm_vec3_add(parent->centre, patch->centre, parent->centre);
                parent->area += patch->area;
            }
            float length = glm_vec3_norm(patch->centre);
            glm_vec3_scale(patch->centre, length > 0 ? 1 / length : 0, patch->centre);
        }
    }
}

/* With the eye along the normal, light at an angle counts for D(half that angle) * cos(angle). */
static void add_patch(Block *restrict block, const Patch *restrict patch, float alpha) {
    float slope = (alpha * alpha - 1) / 2;
    for (int i = 0; i < BLOCK_TEXELS; i++) {
        float cosine = block->directions[0][i] * patch->centre[0] +
                       block->directions[1][i] * patch->centre[1] +
                       block->directions[2][i] * patch->centre[2];
        float spread = (1 + cosine) * slope + 1;
        float weight = (cosine + fabsf(cosine)) / (spread * spread);
        block->light[0][i] += weight * patch->light[0];
        block->light[1][i] += weight * patch->light[1];
        block->light[2][i] += weight * patch->light[2];
        block->weights[i] += weight * patch->area;
    }
}

static void gather(const Filter *filter, Block *block, int depth, int face, int x, int y) {
    Patch *patch = patch_at(filter, depth, face, x, y);
    float size = sqrtf(patch->area);
    float gap = glm_vec3_distance(patch->centre, block->centre) - block->radius - size;
    if (gap > GLM_SQRT2f) /* Below the horizon of every texel. */
        return;
    float allowed = ORR_MAX(filter->alpha * 0.8F, gap * 0.5F);
    if (filter->alpha > 0.05F) /* A wide lobe has much of its weight far out. */
        allowed = ORR_MIN(allowed, 0.13F);
    if (size <= allowed || depth == TREE_DEPTHS - 1) {
        add_patch(block, patch, filter->alpha);
        return;
    }
    for (int child = 0; child < 4; child++)
        gather(filter, block, depth + 1, face, x * 2 + (child & 1), y * 2 + (child >> 1));
}

static void filter_block(const Filter *filter, int left, int top) {
    Block block = {0};
    orr_octahedral_direction((float)left + (BLOCK_SIDE - 1) / 2.0F,
                             (float)top + (BLOCK_SIDE - 1) / 2.0F, filter->side, block.centre);
    for (int i = 0; i < BLOCK_TEXELS; i++) {
        int x = left + i % BLOCK_SIDE, y = top + i / BLOCK_SIDE;
        vec3 direction;
        orr_octahedral_direction((float)x, (float)y, filter->side, direction);
        block.radius = fmaxf(block.radius, glm_vec3_distance(direction, block.centre));
        for (int axis = 0; axis < 3; axis++)
            block.directions[axis][i] = direction[axis];
    }
    for (int i = 0; i < 6 * ROOT_SIDE * ROOT_SIDE; i++)
        gather(filter, &block, 0, i / (ROOT_SIDE * ROOT_SIDE), i % ROOT_SIDE,
               i / ROOT_SIDE % ROOT_SIDE);
    for (int i = 0; i < BLOCK_TEXELS; i++) {
        int x = left + i % BLOCK_SIDE, y = top + i / BLOCK_SIDE;
        vec3 light = {block.light[0][i], block.light[1][i], block.light[2][i]};
        filter->texels[y * filter->side + x] =
            orr_radiance_pack(light, filter->scale * block.weights[i]);
    }
}

static void filter_blocks(void *user, size_t begin, size_t end) {
    const Filter *filter = user;
    int across = filter->side / BLOCK_SIDE;
    for (int i = (int)begin; i < (int)end; i++)
        filter_block(filter, i % across * BLOCK_SIDE, i / across * BLOCK_SIDE);
}

/* The first level is the image itself, sampled about as finely as it has pixels. */
static void resample_rows(void *user, size_t begin, size_t end) {
    const Filter *filter = user;
    int side = ORR_PREFILTER_SIDE;
    int taps = ORR_MIN(1 + (int)filter->image->width * 5 / (6 * side), 3);
    for (int i = (int)begin * side; i < (int)end * side; i++) {
        vec3 sum = {0}, direction, rgb;
        for (int tap = 0; tap < taps * taps; tap++) {
            int x = i % side * taps + tap % taps, y = i / side * taps + tap / taps;
            orr_octahedral_direction(((float)x + 0.5F) / (float)taps - 0.5F,
                                     ((float)y + 0.5F) / (float)taps - 0.5F, side, direction);
            orr_radiance_sample(filter->image, direction, rgb);
            glm_vec3_add(sum, rgb, sum);
        }
        filter->texels[i] = orr_radiance_pack(sum, filter->scale * (float)(taps * taps));
    }
}

void orr_prefilter(const OrrImage *image, float scale, OrrJobs *jobs, OrrPrefiltered *out) {
    Filter filter = {.image = image, .scale = scale, .side = ORR_PREFILTER_SIDE};
    filter.texels = out->texels;
    out->scale = scale;
    orr_jobs_for(jobs, ORR_PREFILTER_SIDE, 8, resample_rows, &filter);
    build_tree(&filter);
    for (int level = 1; level < ORR_PREFILTER_LEVELS; level++) {
        float roughness = orr_prefilter_roughness(level);
        filter.texels += (size_t)filter.side * filter.side;
        filter.side /= 2;
        filter.alpha = roughness * roughness;
        orr_jobs_for(jobs, (size_t)filter.side * filter.side / BLOCK_TEXELS, 8, filter_blocks,
                     &filter);
    }
    for (int depth = 0; depth < TREE_DEPTHS; depth++)
        free(filter.tree[depth]);
}
