#include "render/jitter.h"

#include <cglm/cglm.h>
#include <stdlib.h>
#include <string.h>

static const float open_share = 0.5F; /* Of a frame, as a film camera's 180 degrees. */

void orr_shutter_open(OrrShutter *shutter, const OrrWorld *world, const OrrView *view,
                      double time) {
    size_t count = world->state->index_count;
    ORR_RESERVE(shutter->matrices, shutter->matrices.count = count);
    ORR_RESERVE(shutter->generations, count);
    memcpy(shutter->matrices.items, world->matrices, count * sizeof(OrrMatrix));
    memcpy(shutter->generations.items, world->generations, count * sizeof(uint32_t));
    shutter->view = *view;
    shutter->camera = orr_view_camera(world);
    shutter->time = time;
}

void orr_shutter_free(OrrShutter *shutter) {
    free(shutter->matrices.items);
    free(shutter->generations.items);
    *shutter = (OrrShutter){0};
}

/* Each column turns, and keeps a length between its two. */
static OrrMatrix between(const OrrMatrix *now, const OrrMatrix *before, float back) {
    OrrMatrix out;
    for (int column = 0; column < 4; column++) {
        vec3 a, b, mixed;
        orr_matrix_column(now, column, a);
        orr_matrix_column(before, column, b);
        glm_vec3_lerp(a, b, back, mixed);
        if (column < 3)
            glm_vec3_scale_as(mixed, glm_lerp(glm_vec3_norm(a), glm_vec3_norm(b), back), mixed);
        for (int row = 0; row < 3; row++)
            out.rows[row][column] = mixed[row];
    }
    return out;
}

/* Another camera, or one that has turned this far at once, is a cut. */
static bool is_one_shot(const OrrShutter *now, const OrrShutter *before) {
    float cosine = 0;
    for (int row = 0; row < 3; row++)
        cosine += now->view.eye.rows[row][2] * before->view.eye.rows[row][2];
    return orr_entity_equal(now->camera, before->camera) && cosine > 0.85F;
}

static void go_back(OrrPicture *picture, const OrrShutter *now, float back) {
    const OrrShutter *before = picture->shutter;
    for (size_t i = 1; i < ORR_MIN(now->matrices.count, before->matrices.count); i++) {
        const OrrMatrix *own = &now->matrices.items[i], *old = &before->matrices.items[i];
        bool has_moved = back > 0 && now->generations.items[i] == before->generations.items[i] &&
                         memcmp((const void *)own, (const void *)old, sizeof *own) != 0;
        picture->world->matrices[i] = has_moved ? between(own, old, back) : *own;
    }
    if (back > 0 && is_one_shot(now, before))
        picture->view.eye = between(&now->view.eye, &before->view.eye, back);
    picture->time += (before->time - now->time) * back;
}

static float spread_evenly(int index, float step) {
    return fmodf(0.5F + (float)index * step, 1) - 0.5F;
}

OrrPicture orr_jitter(const OrrPicture *picture, const OrrShutter *present, int sample) {
    OrrPicture out = *picture;
    OrrView *view = &out.view;
    int left = picture->samples - 1 - sample;
    if (picture->shutter)
        go_back(&out, present, open_share * fmodf((float)left * 0.4142136F, 1));
    float pixel = 2 * (float)orr_view_half_height(view, 1) / (float)picture->height;
    float radius = view->aperture * sqrtf((float)left / (float)picture->samples),
          turn = (float)left * 2.399963F;
    const float on_lens[2] = {radius * cosf(turn), radius * sinf(turn)};
    const float in_pixel[2] = {pixel * spread_evenly(left, 0.7548777F),
                               pixel * spread_evenly(left, 0.5698403F)};
    for (int axis = 0; axis < 2; axis++) {
        bool is_parallel = view->height > 0;
        view->shift[axis] =
            (is_parallel ? 0 : in_pixel[axis]) - (radius > 0 ? on_lens[axis] / view->focus : 0);
        for (int row = 0; row < 3; row++)
            view->eye.rows[row][3] +=
                view->eye.rows[row][axis] * (on_lens[axis] + (is_parallel ? in_pixel[axis] : 0));
    }
    return out;
}
