/* The programs of a scene's own surface shaders. One that fails keeps the program that it had. */
#pragma once
#include "render/frame.h"

/* Zeroed is empty. */
typedef struct OrrOwnShaders {
    ORR_ARRAY(struct OrrOwnProgram *) programs;
    OrrMap by_key;      /* A place in `programs`, from 1, by file and features. */
    OrrMap logged;      /* The faults that have been logged, by their hashes. */
    bool is_waited_for; /* Pictures are, so checking each for runaway loops costs nothing more. */
    OrrError fault;     /* The first that this picture met. Zero its code before each. */
} OrrOwnShaders;

/* Makes the variant current, with the material's uniforms. If there is none that works, it returns
 * false, and the plain material is to be drawn. */
bool orr_own_shaders_use(OrrOwnShaders *shaders, const OrrFrame *frame,
                         const OrrMaterialShader *material, OrrFeatures features);
/* Call it after each picture. False if a shader had a runaway loop: the picture is then spoilt, and
 * the next will have that shader's plain material. */
bool orr_own_shaders_check_loops(OrrOwnShaders *shaders, OrrDevice *device, OrrAssets *assets);
void orr_own_shaders_free(OrrDevice *device, OrrOwnShaders *shaders);
