/* Reads glTF's cameras, and the lights of KHR_lights_punctual. */
#include "asset/gltf/reader.h"

#include <math.h>

static void read_light(OrrGltf *gltf, const json_t *object) {
    static const char *const types[] = {"directional", "point", "spot", NULL};
    uint32_t type = orr_gltf_choice(gltf, object, "type", types);
    const json_t *spot = orr_gltf_object(gltf, object, "spot");
    OrrModelLight light = {
        .type = type, .color = {1, 1, 1}, .intensity = 1, .outer_angle = (float)(ORR_PI / 4)};
    if (type == ORR_MODEL_NONE) {
        orr_gltf_fail(gltf, "its 'type' must be directional, point or spot");
        light.type = ORR_MODEL_POINT;
    }
    orr_gltf_numbers(gltf, object, "color", light.color, 3);
    orr_gltf_number(gltf, object, "intensity", &light.intensity);
    orr_gltf_number(gltf, object, "range", &light.range);
    orr_gltf_number(gltf, spot, "innerConeAngle", &light.inner_angle);
    orr_gltf_number(gltf, spot, "outerConeAngle", &light.outer_angle);
    ORR_PUSH(gltf->model->lights, light);
    orr_gltf_forgive(gltf, "a default stands in");
}

static void read_camera(OrrGltf *gltf, const json_t *object) {
    static const char *const types[] = {"perspective", "orthographic", NULL};
    uint32_t type = orr_gltf_choice(gltf, object, "type", types);
    if (type == ORR_MODEL_NONE) {
        orr_gltf_fail(gltf, "its 'type' must be perspective or orthographic");
        type = 0;
    }
    const json_t *lens = orr_gltf_object(gltf, object, types[type]);
    OrrModelCamera camera = {.fov = (float)ORR_PI / 3};
    orr_gltf_require(gltf, lens, "znear");
    orr_gltf_require(gltf, lens, type == 0 ? "yfov" : "ymag");
    orr_gltf_number(gltf, lens, type == 0 ? "yfov" : "ymag",
                    type == 0 ? &camera.fov : &camera.height);
    camera.height = 2 * fminf(fabsf(camera.height), 1e30F);
    camera.near = 0.1F;
    orr_gltf_number(gltf, lens, "znear", &camera.near);
    camera.far = ORR_CLAMP(camera.near, 0, 1e30F) * 1e6F; /* For one that sees without end. */
    orr_gltf_number(gltf, lens, "zfar", &camera.far);
    ORR_PUSH(gltf->model->cameras, camera);
    orr_gltf_forgive(gltf, "a default stands in");
}

void orr_gltf_read_lights_and_cameras(OrrGltf *gltf) {
    for (uint32_t i = 0; i < orr_gltf_count(gltf, "lights") && !gltf->failed; i++)
        read_light(gltf, orr_gltf_enter(gltf, "lights", i));
    for (uint32_t i = 0; i < orr_gltf_count(gltf, "cameras") && !gltf->failed; i++)
        read_camera(gltf, orr_gltf_enter(gltf, "cameras", i));
}
