/* Through WGL, on a window that is never shown. Unlike GLFW's, it can be made on any thread. */
#include "platform/headless.h"
#include "platform/windows/win32.h"

#include <stdlib.h>

/* From WGL_ARB_create_context. */
enum { MAJOR_VERSION = 0x2091, MINOR_VERSION = 0x2092, PROFILE_MASK = 0x9126, CORE_PROFILE = 1 };

struct OrrHeadless {
    HWND window;
    HDC device;
    HGLRC context;
};

/* The driver gives only what OpenGL 1.1 lacks. */
static OrrLibraryFunction find_function(const char *name) {
    PROC found = wglGetProcAddress(name);
    bool is_none = (intptr_t)found >= -1 && (intptr_t)found <= 3;
    return (OrrLibraryFunction)(is_none ? GetProcAddress(GetModuleHandleW(L"opengl32.dll"), name)
                                        : found);
}

/* It takes an old context to ask for a new one. */
static HGLRC create_context(HDC device) {
    static const int wishes[] = {MAJOR_VERSION, 4, MINOR_VERSION, 1, PROFILE_MASK, CORE_PROFILE, 0};
    PIXELFORMATDESCRIPTOR format = {sizeof format, 1, PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL,
                                    PFD_TYPE_RGBA, 24};
    HGLRC old = SetPixelFormat(device, ChoosePixelFormat(device, &format), &format)
                    ? wglCreateContext(device)
                    : NULL;
    if (!old)
        return NULL;
    HGLRC(WINAPI * create)
    (HDC, HGLRC, const int *) =
        wglMakeCurrent(device, old)
            ? (__typeof__(create))find_function("wglCreateContextAttribsARB")
            : NULL;
    HGLRC context = create ? create(device, NULL, wishes) : NULL;
    wglMakeCurrent(context ? device : NULL, context);
    wglDeleteContext(old);
    return context;
}

OrrHeadless *orr_headless_open(OrrError *err) {
    WNDCLASSW kind = {
        .style = CS_OWNDC, .lpfnWndProc = DefWindowProcW, .lpszClassName = L"OrreryHeadless"};
    OrrHeadless *headless = orr_alloc(1, sizeof *headless);
    RegisterClassW(&kind); /* After the first time, it fails harmlessly. */
    headless->window =
        CreateWindowW(kind.lpszClassName, L"", WS_POPUP, 0, 0, 1, 1, NULL, NULL, NULL, NULL);
    if (headless->window &&
        (headless->context = create_context(headless->device = GetDC(headless->window))))
        return headless;
    orr_error_set(err, ORR_ERROR_SYSTEM, "the graphics driver does not offer OpenGL 4.1 core");
    orr_headless_close(headless);
    return NULL;
}

void orr_headless_close(OrrHeadless *headless) {
    if (headless->context)
        wglDeleteContext(headless->context);
    if (headless->window)
        DestroyWindow(headless->window);
    free(headless);
}

void orr_headless_make_current(OrrHeadless *headless) {
    if (wglGetCurrentContext() != headless->context)
        wglMakeCurrent(headless->device, headless->context);
}

void orr_headless_release_current(void) {
    if (wglGetCurrentContext())
        wglMakeCurrent(NULL, NULL);
}

OrrFunctionFinder orr_headless_gl_loader(ORR_UNUSED const OrrHeadless *headless) {
    return find_function;
}
