/* A program that embeds Orrery. It gives scripts a function, a struct type and a component of its
 * own, runs scene.lua for two seconds, talks to the script, and saves what it sees.
 *
 *     build/orrery-host demos/host/scene.lua picture.ppm */
#include "orrery.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 640, HEIGHT = 360 };

/* A struct type. Scripts hold it by value, and reach its fields and methods. */

typedef struct Wave {
    float height, length;
} Wave;

static const OrrObjectType wave_type;

static bool wave_at(OrrCall *call, const OrrValue *args, OrrError *err) {
    (void)err;
    const Wave *wave = args[0].object;
    call->results[0].f32 = wave->height * sinf(args[1].f32 / wave->length * 6.2831853F);
    return true;
}

static const OrrFunction wave_at_method = {
    .name = "At",
    .call = wave_at,
    .doc = "The height of the water at a place.",
    .params = {{.name = "wave", .type = ORR_TYPE_OBJECT, .object = &wave_type, .doc = "The wave."},
               {.name = "x", .type = ORR_TYPE_FLOAT, .doc = "The place."}},
    .results = {{.name = "y", .type = ORR_TYPE_FLOAT, .doc = "The height."}},
};

static const OrrField wave_fields[] = {
    {.name = "height",
     .type = ORR_TYPE_FLOAT,
     .offset = offsetof(Wave, height),
     .doc = "From still water to a crest."},
    {.name = "length",
     .type = ORR_TYPE_FLOAT,
     .offset = offsetof(Wave, length),
     .limits = &(const OrrLimits){0.1, 1000},
     .doc = "From crest to crest."},
};

static const OrrObjectType wave_type = {
    .name = "Wave",
    .doc = "A swell.",
    .size = sizeof(Wave),
    .fields = wave_fields,
    .field_count = ORR_COUNT(wave_fields),
    .methods = (const OrrFunction *const[]){&wave_at_method},
    .method_count = 1,
};

/* A function. The module's `user` is the host's own state. */

static bool get_swell(OrrCall *call, const OrrValue *args, OrrError *err) {
    (void)args, (void)err;
    call->results[0].object = call->user; /* The script gets a copy. */
    return true;
}

static const OrrFunction get_swell_function = {
    .name = "GetSwell",
    .call = get_swell,
    .doc = "Today's swell, from the host.",
    .results = {{.name = "wave", .type = ORR_TYPE_OBJECT, .object = &wave_type, .doc = "A copy."}},
};

/* A component. It rewinds and reloads like the built-in ones. */

typedef struct Cargo {
    int32_t crates;
} Cargo;

static const OrrComponentType cargo_type = {
    .name = "Cargo",
    .doc = "What a boat carries.",
    .size = sizeof(Cargo),
    .defaults = &(const Cargo){.crates = 1},
    .fields = &(const OrrField){.name = "crates",
                                .type = ORR_TYPE_INT,
                                .offset = offsetof(Cargo, crates),
                                .limits = &(const OrrLimits){0, 99},
                                .doc = "How many."},
    .field_count = 1,
};

static bool save_ppm(const char *path, const uint8_t *pixels, OrrError *err) {
    FILE *file = fopen(path, "wb");
    if (!file)
        return ORR_FAIL(err, ORR_ERROR_SYSTEM, "cannot write '%s'", path);
    fprintf(file, "P6 %d %d 255\n", WIDTH, HEIGHT);
    for (size_t i = 0; i < (size_t)WIDTH * HEIGHT; i++)
        fwrite(pixels + i * 4, 1, 3, file);
    return fclose(file) == 0 || ORR_FAIL(err, ORR_ERROR_SYSTEM, "cannot write '%s'", path);
}

static bool sail(OrrEngine *engine, const char *scene, uint8_t *pixels, OrrError *err) {
    if (!orr_engine_load(engine, scene, err) ||
        !orr_engine_set(engine, "speed", (OrrValue){.type = ORR_TYPE_DOUBLE, .f64 = 1.5}, err))
        return false;
    for (int frame = 0; frame < 120; frame++)
        if (!orr_engine_step(engine, 1.0 / 60, err))
            return false;

    OrrValue crates = {.type = ORR_TYPE_INT, .integer = 2}, boat, distance;
    if (!orr_engine_call(engine, "Load", &crates, 1, ORR_TYPE_ENTITY, &boat, err) ||
        !orr_engine_get(engine, "distance", ORR_TYPE_DOUBLE, &distance, err))
        return false;
    const Cargo *cargo = orr_world_component(orr_engine_world(engine), boat.entity, &cargo_type);
    printf("sailed %.1f m with %d crates\n", distance.f64, cargo ? cargo->crates : 0);
    return orr_engine_read_pixels(engine, pixels, err);
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("usage: orrery-host SCENE PICTURE.ppm\n", stderr);
        return 2;
    }
    Wave swell = {.height = 0.3F, .length = 5};
    const OrrModule harbour = {
        .group = "Harbour",
        .functions = (const OrrFunction *const[]){&get_swell_function, NULL},
        .types = (const OrrObjectType *const[]){&wave_type, NULL},
        .components = (const OrrComponentType *const[]){&cargo_type, NULL},
        .user = &swell,
    };
    OrrEngineDesc desc = {.render = true,
                          .width = WIDTH,
                          .height = HEIGHT,
                          .msaa = 4,
                          .modules = (const OrrModule *const[]){&harbour, NULL}};
    OrrError err = {.message = "out of memory"};
    uint8_t *pixels = malloc((size_t)WIDTH * HEIGHT * 4);
    OrrEngine *engine = pixels ? orr_engine_create(&desc, &err) : NULL;
    bool ok = engine && sail(engine, argv[1], pixels, &err) && save_ppm(argv[2], pixels, &err);
    if (!ok)
        fprintf(stderr, "orrery-host: %s\n", err.message);
    orr_engine_destroy(engine);
    free(pixels);
    return ok ? 0 : 1;
}
