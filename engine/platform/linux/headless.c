/* Through EGL. */
#include "platform/headless.h"
#include "platform/files.h"
#include "platform/library.h"

#define EGL_NO_X11
#define EGL_EGL_PROTOTYPES 0
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <stdlib.h>
#include <string.h>

#define EGL_LIBRARY "libEGL.so.1"

enum { MAX_DEVICES = 32 };

typedef struct Egl {
    PFNEGLGETPROCADDRESSPROC GetProcAddress;
    PFNEGLQUERYSTRINGPROC QueryString;
    PFNEGLINITIALIZEPROC Initialize;
    PFNEGLBINDAPIPROC BindAPI;
    PFNEGLCHOOSECONFIGPROC ChooseConfig;
    PFNEGLCREATECONTEXTPROC CreateContext;
    PFNEGLDESTROYCONTEXTPROC DestroyContext;
    PFNEGLMAKECURRENTPROC MakeCurrent;
    PFNEGLGETCURRENTCONTEXTPROC GetCurrentContext;
    PFNEGLGETCURRENTDISPLAYPROC GetCurrentDisplay;
    /* Extensions, which are NULL where they are missing. */
    PFNEGLGETPLATFORMDISPLAYEXTPROC GetPlatformDisplayEXT;
    PFNEGLQUERYDEVICESEXTPROC QueryDevicesEXT;
    PFNEGLQUERYDEVICESTRINGEXTPROC QueryDeviceStringEXT;
} Egl;

struct OrrHeadless {
    Egl egl;
    /* EGL gives every caller in the process the same display, so it is never terminated. */
    EGLDisplay display;
    EGLContext context;
    bool found_driver;
};

static bool load_functions(Egl *egl, OrrLibrary *library) {
#define LOAD(name) (egl->name = (__typeof__(egl->name))orr_library_function(library, "egl" #name))
#define LOAD_EXTENSION(name) (egl->name = (__typeof__(egl->name))egl->GetProcAddress("egl" #name))
    if (!(LOAD(GetProcAddress) && LOAD(QueryString) && LOAD(Initialize) && LOAD(BindAPI) &&
          LOAD(ChooseConfig) && LOAD(CreateContext) && LOAD(DestroyContext) && LOAD(MakeCurrent) &&
          LOAD(GetCurrentContext) && LOAD(GetCurrentDisplay)))
        return false;
    LOAD_EXTENSION(GetPlatformDisplayEXT);
    LOAD_EXTENSION(QueryDevicesEXT);
    LOAD_EXTENSION(QueryDeviceStringEXT);
    return true;
#undef LOAD
#undef LOAD_EXTENSION
}

static bool has_extension(const char *list, const char *name) {
    size_t length = strlen(name);
    for (const char *at = list; at && (at = strstr(at, name)); at += length)
        if (at[length] == ' ' || at[length] == '\0')
            return true;
    return false;
}

static bool try_display(OrrHeadless *headless, EGLenum platform, void *native) {
    static const EGLint config_wishes[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
                                           EGL_OPENGL_BIT, EGL_NONE};
    static const EGLint context_wishes[][2] = {
        {EGL_CONTEXT_MAJOR_VERSION, 4},
        {EGL_CONTEXT_MINOR_VERSION, 1},
        {EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT},
        {EGL_NONE},
    };
    const Egl *egl = &headless->egl;
    EGLDisplay display = egl->GetPlatformDisplayEXT(platform, native, NULL);
    if (!display || !egl->Initialize(display, NULL, NULL))
        return false;
    headless->found_driver = true;

    EGLConfig config = NULL;
    EGLint count = 0;
    if (!egl->BindAPI(EGL_OPENGL_API) ||
        !egl->ChooseConfig(display, config_wishes, &config, 1, &count) || count == 0)
        return false;
    EGLContext context = egl->CreateContext(display, config, EGL_NO_CONTEXT, context_wishes[0]);
    if (!context)
        return false;
    if (!egl->MakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context)) {
        egl->DestroyContext(display, context);
        return false;
    }
    headless->display = display;
    headless->context = context;
    return true;
}

/* Mesa warns on standard error about a device that it cannot open or was told not to use. */
static bool hardware_is_usable(const Egl *egl, EGLDeviceEXT device, const char *extensions) {
    const char *software = getenv("LIBGL_ALWAYS_SOFTWARE");
    if (software && (strcmp(software, "1") == 0 || strcmp(software, "true") == 0))
        return false;
    if (has_extension(extensions, "EGL_NV_device_cuda") || /* It has device files of its own. */
        !has_extension(extensions, "EGL_EXT_device_drm_render_node"))
        return true;
    const char *node = egl->QueryDeviceStringEXT(device, EGL_DRM_RENDER_NODE_FILE_EXT);
    return node && orr_file_is_writable(node);
}

static bool try_devices(OrrHeadless *headless, bool software) {
    const Egl *egl = &headless->egl;
    EGLDeviceEXT devices[MAX_DEVICES];
    EGLint count = 0;
    if (!egl->QueryDevicesEXT || !egl->QueryDeviceStringEXT ||
        !egl->QueryDevicesEXT(MAX_DEVICES, devices, &count))
        return false;
    for (EGLint i = 0; i < count; i++) {
        const char *extensions = egl->QueryDeviceStringEXT(devices[i], EGL_EXTENSIONS);
        if (has_extension(extensions, "EGL_MESA_device_software") == software &&
            (software || hardware_is_usable(egl, devices[i], extensions)) &&
            try_display(headless, EGL_PLATFORM_DEVICE_EXT, devices[i]))
            return true;
    }
    return false;
}

static bool find_context(OrrHeadless *headless) {
    const char *platforms = headless->egl.QueryString(EGL_NO_DISPLAY, EGL_EXTENSIONS);
    if (!headless->egl.GetPlatformDisplayEXT)
        return false;
    if (has_extension(platforms, "EGL_EXT_platform_device") &&
        (try_devices(headless, false) || try_devices(headless, true)))
        return true;
    return has_extension(platforms, "EGL_MESA_platform_surfaceless") &&
           try_display(headless, EGL_PLATFORM_SURFACELESS_MESA, NULL);
}

OrrHeadless *orr_headless_open(OrrError *err) {
    OrrLibrary *library = orr_library_load(EGL_LIBRARY, err);
    if (!library) {
        orr_error_prefix(err, "cannot load the EGL library");
        return NULL;
    }
    OrrHeadless *headless = orr_alloc(1, sizeof *headless);
    if (load_functions(&headless->egl, library) && find_context(headless))
        return headless;
    orr_error_set(err, ORR_ERROR_SYSTEM, "%s",
                  headless->found_driver ? "the graphics driver does not offer OpenGL 4.1 core"
                                         : "EGL found no graphics driver");
    free(headless);
    return NULL;
}

void orr_headless_close(OrrHeadless *headless) {
    const Egl *egl = &headless->egl;
    if (egl->GetCurrentContext() == headless->context)
        egl->MakeCurrent(headless->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    egl->DestroyContext(headless->display, headless->context);
    free(headless);
}

void orr_headless_make_current(OrrHeadless *headless) {
    const Egl *egl = &headless->egl;
    if (egl->GetCurrentContext() != headless->context) {
        egl->BindAPI(EGL_OPENGL_API); /* Each thread has its own choice. */
        egl->MakeCurrent(headless->display, EGL_NO_SURFACE, EGL_NO_SURFACE, headless->context);
    }
}

void orr_headless_release_current(void) {
    OrrLibrary *library = orr_library_if_loaded(EGL_LIBRARY);
    Egl egl;
    if (library && load_functions(&egl, library) && egl.GetCurrentContext())
        egl.MakeCurrent(egl.GetCurrentDisplay(), EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
}

OrrFunctionFinder orr_headless_gl_loader(const OrrHeadless *headless) {
    return headless->egl.GetProcAddress;
}
