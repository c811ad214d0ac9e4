#include "render/lighting/physical_sky.h"
#include "core/hash.h"
#include "render/lighting/lights.h"
#include "render/resources/prefilter.h"
#include "render/shader/pass.h"

#include <cglm/cglm.h>

static const float height_step = 0.1F; /* Degrees: the sky is drawn again at each. */

/* The oldest directional light, or 0. */
static uint32_t find_sun(const OrrWorld *world) {
    OrrComponentList list = orr_component_list(world, ORR_COMPONENT_LIGHT);
    uint32_t sun = 0;
    for (size_t i = 0; i < list.count; i++)
        if (((const OrrLight *)list.items)[i].type == ORR_LIGHT_DIRECTIONAL &&
            (!sun || world->nodes[list.owners[i]].serial < world->nodes[sun].serial))
            sun = list.owners[i];
    return sun;
}

/* What is left of sunlight from that many degrees up, beside what is from overhead. The air mass is
 * Kasten and Young's (1989). */
static void find_tint(float height, float tint[3]) {
    static const float optical_depths[3] = {0.05F, 0.105F, 0.21F};
    float above = fmaxf(height, 0);
    float mass = 1 / (sinf(glm_rad(above)) + 0.50572F * powf(above + 6.07995F, -1.6364F));
    for (int i = 0; i < 3; i++)
        tint[i] = expf(-optical_depths[i] * fmaxf(mass - 1, 0)) * glm_smoothstep(-1, 1, height);
}

static void draw(OrrPhysicalSky *sky, const OrrFrame *frame) {
    OrrFrame patient = *frame;
    patient.is_trial = false;
    orr_gpu_texture_fit(frame->gpu, &sky->image,
                        (OrrGpuTextureDesc){"the sky", ORR_GPU_2D, ORR_GPU_RGBA16F, 128, 256});
    orr_gpu_texture_fit(frame->gpu, &sky->light,
                        (OrrGpuTextureDesc){"the sky", ORR_GPU_2D, ORR_GPU_RGBA16F,
                                            ORR_PREFILTER_SIDE, ORR_PREFILTER_SIDE / 2});
    orr_pass_begin(
        &patient,
        (OrrGpuPassDesc){"the sky", {{&sky->image}}, .inputs = {{"sun", .numbers = sky->disc}}});
    orr_pass_draw_full_screen(&patient, (OrrVariant){"sky/atmosphere"}, (OrrGpuState){0});
    orr_pass_begin(&patient,
                   (OrrGpuPassDesc){"the sky",
                                    {{&sky->light}},
                                    .inputs = {{"sky", &sky->image, {.wrap_u = ORR_GPU_REPEAT}}}});
    orr_pass_draw_full_screen(&patient, (OrrVariant){"sky/prefilter"}, (OrrGpuState){0});
}

void orr_physical_sky_update(OrrPhysicalSky *sky, OrrFrame *frame) {
    const OrrWorld *world = frame->picture->world;
    uint32_t entity = find_sun(world);
    const OrrLight *light =
        entity ? orr_component_get(world, (OrrEntity){entity, 0}, ORR_COMPONENT_LIGHT) : NULL;
    OrrGpuLight sun = light ? orr_light_in_world(frame, light, entity)
                            : (OrrGpuLight){{0.4F, 0.7F, 0.59F}, .color = {3, 3, 3}};
    float height = glm_deg(asinf(ORR_CLAMP(sun.place[1], -1, 1))),
          steps = roundf(height / height_step);
    uint64_t hash = orr_hash_bytes(frame->programs->files.hash, &steps, sizeof steps);
    sky->turn = atan2f(-sun.place[2], sun.place[0]);
    sky->scale = glm_vec3_max(sun.color);
    frame->sun = entity;
    find_tint(height, frame->sun_tint);
    if (hash != sky->hash || !sky->light.id) {
        glm_vec3_copy(
            (vec3){cosf(glm_rad(steps * height_step)), sinf(glm_rad(steps * height_step)), 0},
            sky->disc);
        draw(sky, frame);
    }
    sky->hash = hash;
    glm_vec3_copy((vec3){cosf(glm_rad(height)), sinf(glm_rad(height)), 0}, sky->disc);
    sky->disc[3] = glm_rad(light ? fmaxf(light->radius, 0.5F) : 0.5F);
    for (int i = 0; i < 3; i++) /* Far less than it is, so that bloom does not flood the picture. */
        sky->disc_light[i] = sun.color[i] * frame->sun_tint[i] *
                             fminf(40, 1 / (GLM_PIf * sky->disc[3] * sky->disc[3]));
}

void orr_physical_sky_free(OrrGpu *gpu, OrrPhysicalSky *sky) {
    orr_gpu_texture_free(gpu, &sky->image);
    orr_gpu_texture_free(gpu, &sky->light);
}
