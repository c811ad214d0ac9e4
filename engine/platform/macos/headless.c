/* Through CGL, which is loaded at need. */
#include "platform/headless.h"

#include <stdlib.h>

#define FRAMEWORK "/System/Library/Frameworks/OpenGL.framework/OpenGL"

enum { OPENGL_PROFILE = 99, CORE_4_1 = 0x4100, ALLOW_OFFLINE_RENDERERS = 96 };

struct OrrHeadless {
    void *context;
};

static OrrLibraryFunction find_function(const char *name) {
    OrrLibrary *library = orr_library_if_loaded(FRAMEWORK);
    return library ? orr_library_function(library, name) : NULL;
}

/* For those that take one object. */
static void call(const char *name, void *object) {
    int (*function)(void *) = (int (*)(void *))find_function(name);
    if (function)
        function(object);
}

OrrHeadless *orr_headless_open(OrrError *err) {
    static const int wishes[] = {OPENGL_PROFILE, CORE_4_1, ALLOW_OFFLINE_RENDERERS, 0};
    if (!orr_library_load(FRAMEWORK, err))
        return NULL;
    int (*choose)(const int *, void **, int *) =
        (__typeof__(choose))find_function("CGLChoosePixelFormat");
    int (*create)(void *, void *, void **) = (__typeof__(create))find_function("CGLCreateContext");
    void *format = NULL, *context = NULL;
    if (choose && create && choose(wishes, &format, &(int){0}) == 0 && format) {
        create(format, NULL, &context);
        call("CGLDestroyPixelFormat", format);
    }
    if (!context) {
        orr_error_set(err, ORR_ERROR_SYSTEM, "the graphics driver does not offer OpenGL 4.1 core");
        return NULL;
    }
    OrrHeadless *headless = orr_alloc(1, sizeof *headless);
    headless->context = context;
    orr_headless_make_current(headless);
    return headless;
}

void orr_headless_close(OrrHeadless *headless) {
    call("CGLDestroyContext", headless->context);
    free(headless);
}

void orr_headless_make_current(OrrHeadless *headless) {
    call("CGLSetCurrentContext", headless->context);
}

void orr_headless_release_current(void) {
    call("CGLSetCurrentContext", NULL);
}

OrrFunctionFinder orr_headless_gl_loader(ORR_UNUSED const OrrHeadless *headless) {
    return find_function;
}
