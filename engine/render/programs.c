#include "render/programs.h"
#include "platform/files.h"
#include "render/loop_guard.h"
#include "render/own_fault.h"
#include "render/own_source.h"
#include "scene/components/material.h"

#include <stdio.h>
#include <string.h>

enum { SHADER_BITS = 4, MAX_LOG = 4096 };
_Static_assert(ORR_FEATURE_COUNT + SHADER_BITS <= 64, "a key holds a shader and its features");
_Static_assert((int)ORR_UNIT_ENVIRONMENT == (int)ORR_SLOT_COUNT, "the maps have the first units");
_Static_assert((int)ORR_FEATURE_BIT_TEXTURED == (int)ORR_SLOT_COUNT,
               "the maps have the first features");

static const char *const shader_names[] = {"mesh",   "silhouette", "sky",   "line",
                                           "quad",   "bloom",      "trace", "smooth",
                                           "soften", "lamps",      "screen"};

#define FEATURE_NAME(NAME) #NAME,
static const char *const feature_names[] = {ORR_FEATURES(FEATURE_NAME)};

static const struct {
    const char *name;
    int unit;
} samplers[] = {
    {"color_map", ORR_SLOT_COLOR},
    {"normal_map", ORR_SLOT_NORMAL},
    {"metallic_roughness_map", ORR_SLOT_METALLIC_ROUGHNESS},
    {"roughness_map", ORR_SLOT_ROUGHNESS},
    {"metallic_map", ORR_SLOT_METALLIC},
    {"occlusion_map", ORR_SLOT_OCCLUSION},
    {"emissive_map", ORR_SLOT_EMISSIVE},
    {"specular_map", ORR_SLOT_SPECULAR},
    {"specular_color_map", ORR_SLOT_SPECULAR_COLOR},
    {"clearcoat_map", ORR_SLOT_CLEARCOAT},
    {"clearcoat_roughness_map", ORR_SLOT_CLEARCOAT_ROUGHNESS},
    {"clearcoat_normal_map", ORR_SLOT_CLEARCOAT_NORMAL},
    {"sheen_color_map", ORR_SLOT_SHEEN_COLOR},
    {"sheen_roughness_map", ORR_SLOT_SHEEN_ROUGHNESS},
    {"transmission_map", ORR_SLOT_TRANSMISSION},
    {"thickness_map", ORR_SLOT_THICKNESS},
    {"backdrop", ORR_UNIT_BACKDROP},
    {"poses", ORR_UNIT_POSES},
    {"morph_targets", ORR_UNIT_MORPH_TARGETS},
    {"environment", ORR_UNIT_ENVIRONMENT},
    {"brdf_table", ORR_UNIT_BRDF_TABLE},
    {"lights", ORR_UNIT_LIGHTS},
    {"cluster_cells", ORR_UNIT_CLUSTER_CELLS},
    {"cluster_lights", ORR_UNIT_CLUSTER_LIGHTS},
    {"shadow_maps", ORR_UNIT_SHADOWS},
    {"occlusion", ORR_UNIT_OCCLUSION},
    {"beam_maps", ORR_UNIT_BEAM_MAPS},
    {"source", ORR_UNIT_IMAGE},
    {"sky", ORR_UNIT_IMAGE},
    {"glyph_atlas", ORR_UNIT_IMAGE},
};

/* `own` is the scene's part of the source, or NULL. */
static bool compile(const GladGLContext *gl, GLuint shader, const OrrShaderSource *source,
                    const OrrGlsl *own, OrrError *err) {
    const char *text = orr_text_string(&source->text);
    GLint compiled = 0;
    gl->ShaderSource(shader, 1, &text, NULL);
    gl->CompileShader(shader);
    gl->GetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (compiled)
        return true;
    char log[MAX_LOG] = "";
    OrrText message = {0};
    gl->GetShaderInfoLog(shader, sizeof log, NULL, log);
    orr_shader_source_explain(source, log, &message);
    if (own)
        orr_own_fault_explain(own, orr_text_string(&message), err);
    else
        orr_error_set(err, ORR_ERROR_FORMAT, "%s", orr_text_string(&message));
    orr_text_free(&message);
    return false;
}

/* A scene's own surface, on its way into a program. */
typedef struct Own {
    const OrrGlsl *glsl;
    bool is_renamed[ORR_MAX_UNIFORMS];
} Own;

static bool append_own(OrrShaderSource *source, Own *own, OrrError *err) {
    OrrText reserved = {0};
    for (size_t i = 0; i < ORR_COUNT(samplers); i++)
        orr_text_printf(&reserved, "int %s;", samplers[i].name);
    bool ok = orr_own_source_append(source, own->glsl, reserved.data, own->is_renamed, err);
    orr_text_free(&reserved);
    return ok;
}

/* `own` may be NULL. */
static bool attach_stage(OrrDevice *device, const OrrShaderFiles *files, GLuint program,
                         GLenum stage, const char *name, const char *preamble, Own *own,
                         OrrError *err) {
    const GladGLContext *gl = &device->gl;
    char file[64];
    snprintf(file, sizeof file, "%s.%s", name, stage == GL_VERTEX_SHADER ? "vert" : "frag");

    OrrShaderSource source = {0};
    GLuint shader = gl->CreateShader(stage);
    bool ok = orr_shader_source_load(&source, files, file, preamble, err) &&
              (!own || append_own(&source, own, err)) &&
              compile(gl, shader, &source, own ? own->glsl : NULL, err);
    if (ok)
        gl->AttachShader(program, shader);
    gl->DeleteShader(shader); /* Once attached, it lasts as long as the program. */
    orr_shader_source_free(&source);
    return ok;
}

static bool link_program(const GladGLContext *gl, GLuint program, const char *name, const Own *own,
                         OrrError *err) {
    GLint linked = 0;
    gl->LinkProgram(program);
    gl->GetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked) {
        char log[MAX_LOG] = "";
        gl->GetProgramInfoLog(program, sizeof log, NULL, log);
        const char *cause = strstr(log, "error"); /* Some drivers put a heading first. */
        cause = cause ? cause : log;
        if (own)
            return ORR_FAIL(err, ORR_ERROR_FORMAT, "%s:1: %.*s", own->glsl->files.items[0].name,
                            (int)strcspn(cause, "\n"), cause);
        return ORR_FAIL(err, ORR_ERROR_FORMAT, "shaders %s.vert and %s.frag: %s", name, name, log);
    }
    for (size_t i = 0; i < ORR_COUNT(samplers); i++)
        gl->ProgramUniform1i(program, gl->GetUniformLocation(program, samplers[i].name),
                             samplers[i].unit);
    GLuint material = gl->GetUniformBlockIndex(program, "Material");
    if (material != GL_INVALID_INDEX)
        gl->UniformBlockBinding(program, material, ORR_MATERIAL_BINDING);
    GLuint beams = gl->GetUniformBlockIndex(program, "Beams");
    if (beams != GL_INVALID_INDEX)
        gl->UniformBlockBinding(program, beams, ORR_BEAMS_BINDING);
    return true; /* The Frame block is at binding 0, as every block is at first. */
}

/* Returns 0 on failure, having changed nothing. */
static GLuint build(OrrDevice *device, const OrrShaderFiles *files, uint64_t key, Own *own,
                    OrrError *err) {
    const char *name = shader_names[key & ((1U << SHADER_BITS) - 1)];
    OrrText preamble = {0};
    orr_text_put(&preamble, "#version 410 core\n");
    if (own)
        orr_loop_guard_add_preamble(device, orr_text_string(&own->glsl->text), &preamble);
    for (int bit = 0; bit < ORR_FEATURE_COUNT; bit++)
        if (key >> (SHADER_BITS + bit) & 1)
            orr_text_printf(&preamble, "#define %s\n", feature_names[bit]);

    GLuint program = orr_gl_create(device, ORR_GL_PROGRAM);
    if (!attach_stage(device, files, program, GL_VERTEX_SHADER, name, preamble.data, NULL, err) ||
        !attach_stage(device, files, program, GL_FRAGMENT_SHADER, name, preamble.data, own, err) ||
        !link_program(&device->gl, program, name, own, err))
        orr_gl_delete(device, ORR_GL_PROGRAM, &program);
    orr_text_free(&preamble);
    return program;
}

bool orr_programs_use(OrrDevice *device, OrrPrograms *programs, OrrShader shader,
                      OrrFeatures features, OrrError *err) {
    uint64_t key = features << SHADER_BITS | shader;
    GLuint program = (GLuint)orr_map_get(&programs->by_key, key);
    if (!program) {
        program = build(device, &programs->files, key, NULL, err);
        /* An edit may have broken only a variant that was not in use at the time. */
        if (!program && programs->first_files.files.count) {
            orr_log(device->log, ORR_LOG_ERROR, "%s", err->message);
            program = build(device, &programs->first_files, key, NULL, err);
        }
        if (!program)
            return false;
        *orr_map_at(&programs->by_key, key) = program;
    }
    if (program != programs->in_use)
        device->gl.UseProgram(program);
    programs->in_use = program;
    return true;
}

GLuint orr_programs_build_own(OrrDevice *device, const OrrPrograms *programs, OrrFeatures features,
                              const OrrGlsl *glsl, GLint locations[ORR_MAX_UNIFORMS],
                              OrrError *err) {
    Own own = {.glsl = glsl};
    GLuint program =
        build(device, &programs->files, features << SHADER_BITS | ORR_SHADER_MESH, &own, err);
    for (size_t i = 0; program && i < glsl->uniforms.count; i++) {
        char name[sizeof ORR_OWN_PREFIX + ORR_MAX_GLSL_NAME];
        snprintf(name, sizeof name, "%s%s", own.is_renamed[i] ? ORR_OWN_PREFIX : "",
                 glsl->uniforms.items[i].name);
        locations[i] = device->gl.GetUniformLocation(program, name);
    }
    return program;
}

bool orr_programs_reload(OrrDevice *device, OrrPrograms *programs, bool *has_changed,
                         OrrError *err) {
    OrrPath folder = {""};
    orr_path_join(&folder, device->data_dir, "shaders");
    OrrShaderFiles files = orr_shader_files_read(folder.text);
    OrrMap built = {0};
    bool ok = true;
    *has_changed = files.hash != programs->files.hash;
    for (size_t i = 0; ok && *has_changed && i < programs->by_key.capacity; i++) {
        const OrrMapEntry *entry = &programs->by_key.entries[i];
        if (entry->used)
            ok = (*orr_map_at(&built, entry->key) = build(device, &files, entry->key, NULL, err));
    }
    if (!ok || !*has_changed) {
        orr_gl_delete_all(device, ORR_GL_PROGRAM, &built);
        orr_shader_files_free(&files);
        return ok;
    }
    orr_gl_delete_all(device, ORR_GL_PROGRAM, &programs->by_key);
    if (programs->first_files.files.count)
        orr_shader_files_free(&programs->files);
    else
        programs->first_files = programs->files;
    programs->files = files;
    programs->by_key = built;
    return true;
}

void orr_programs_free(OrrDevice *device, OrrPrograms *programs) {
    orr_gl_delete_all(device, ORR_GL_PROGRAM, &programs->by_key);
    orr_shader_files_free(&programs->files);
    orr_shader_files_free(&programs->first_files);
}
