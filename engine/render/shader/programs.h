/* The program cache. Each variant of a shader is compiled when it is first used, from its name, its
 * defines and the files alone, so any can be replaced between two pictures. */
#pragma once
#include "asset/glsl.h"
#include "core/log.h"
#include "core/map.h"
#include "gpu/gpu.h"
#include "render/shader/defines.h"
#include "render/shader/files.h"
#include "render/shader/vetting.h"

/* `name` is a path in shaders/, to which .frag and .vert are added. With no .vert, it covers the
 * viewport. */
typedef struct OrrVariant {
    const char *name;
    OrrDefines defines;
    uint64_t copy; /* Each value has a program of its own. */
} OrrVariant;

uint64_t orr_variant_key(const OrrVariant *variant);

/* Set `gpu` and `log`, and zero the rest. */
typedef struct OrrPrograms {
    OrrGpu *gpu;
    const OrrLog *log;
    OrrShaderFiles files;
    OrrShaderFiles first_files; /* Those of the start, once others have been taken. */
    ORR_ARRAY(struct OrrCachedProgram {
        OrrVariant variant;
        OrrGpuProgram *program;
    })
    list;
    OrrMap by_variant; /* A place in the list, from 1. */
    OrrMap verdicts;   /* A pass by its vetting key; a failure by the hash of the user's shader. */
    bool was_slow;     /* A build has taken too long to have come from the driver's cache. */
} OrrPrograms;

/* Takes the shaders that are in the folder now, if they differ, and builds every program again. If
 * any fails, all stay as they were. */
bool orr_programs_reload(OrrPrograms *programs, const char *folder, bool *has_changed,
                         OrrError *err);
/* An error in a shader names its file and line, fails the GPU's work, and gives NULL. */
const OrrGpuProgram *orr_programs_get(OrrPrograms *programs, const OrrVariant *variant);
/* A copy for draws like this one, in the present pass. llvmpipe changes a shader in compiling it,
 * and so would not find in its cache what another context has compiled for a second kind of draw.
 */
const OrrGpuProgram *orr_programs_get_copy(OrrPrograms *programs, OrrVariant variant,
                                           const OrrGpuDraw *draw);
/* A program with a user's shader, which the caller owns, or NULL. `is_renamed` says which of its
 * uniforms have been given ORR_USER_PREFIX. It is vetted for `draw`, which may be NULL. */
OrrGpuProgram *orr_programs_build_user(OrrPrograms *programs, const OrrVariant *variant,
                                       const OrrGlsl *glsl, const OrrGpuDraw *draw,
                                       bool is_renamed[ORR_MAX_UNIFORMS], OrrError *err);
void orr_programs_note_verdict(OrrPrograms *programs, uint64_t user, uint64_t key,
                               OrrVetting verdict);
/* What either would compile, by stage. `user` may be NULL. False if the files are at fault. */
bool orr_programs_write_sources(const OrrPrograms *programs, const OrrVariant *variant,
                                const OrrGlsl *user, OrrText out[2]);
void orr_programs_free(OrrPrograms *programs);
