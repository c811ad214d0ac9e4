/* The programs of users' shaders. One that fails keeps the program that it had. */
#pragma once
#include "render/frame.h"

/* Zeroed is empty. */
typedef struct OrrUserShaders {
    ORR_ARRAY(struct OrrUserProgram *) programs;
    OrrMap by_key; /* A place in `programs`, from 1, by file and defines. */
    OrrMap logged; /* The faults that have been logged, by their hashes. */
} OrrUserShaders;

/* Gives the draw the variant's program, and adds the material's uniforms at `more`, which is the
 * end of its inputs. If there is none that works, it returns false, and the plain material is to be
 * drawn. */
bool orr_user_shaders_bind(const OrrFrame *frame, const OrrMaterialShader *material,
                           OrrVariant variant, OrrGpuDraw *draw, OrrGpuInput *more);
/* Call it after each picture. False if a shader had a runaway loop: the picture is then spoilt, and
 * the next will have that shader's plain material. Checking waits for the driver, so
 * unless `checks_all` it is done only now and then. */
bool orr_user_shaders_check_loops(OrrUserShaders *shaders, OrrGpu *gpu, OrrAssets *assets,
                                  bool checks_all);
void orr_user_shaders_free(OrrGpu *gpu, OrrUserShaders *shaders);
