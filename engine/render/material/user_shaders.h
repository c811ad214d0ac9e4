/* The programs of users' surface shaders. One that fails keeps the program that it had. */
#pragma once
#include "render/frame.h"

/* Zeroed is empty. */
typedef struct OrrUserShaders {
    ORR_ARRAY(struct OrrUserProgram *) programs;
    OrrMap by_key;      /* A place in `programs`, from 1, by file and defines. */
    OrrMap logged;      /* The faults that have been logged, by their hashes. */
    bool is_waited_for; /* Pictures are, so checking each for runaway loops costs nothing more. */
} OrrUserShaders;

/* What a draw needs of one. */
typedef struct OrrUserBinding {
    const OrrGpuProgram *program;
    const OrrGpuBuffer *counters;
    float time;
    OrrGpuInput inputs[ORR_MAX_UNIFORMS + 1];
    size_t input_count;
} OrrUserBinding;

/* Finds the variant, with the material's uniforms. If there is none that works, it returns false,
 * and the plain material is to be drawn. */
bool orr_user_shaders_bind(const OrrFrame *frame, const OrrMaterialShader *material,
                           OrrVariant variant, OrrUserBinding *out);
/* Call it after each picture. False if a shader had a runaway loop: the picture is then spoilt, and
 * the next will have that shader's plain material. */
bool orr_user_shaders_check_loops(OrrUserShaders *shaders, OrrGpu *gpu, OrrAssets *assets);
void orr_user_shaders_free(OrrGpu *gpu, OrrUserShaders *shaders);
