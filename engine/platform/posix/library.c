#include "platform/library.h"

#include <dlfcn.h>

OrrLibrary *orr_library_load(const char *name, OrrError *err) {
    OrrLibrary *library = dlopen(name, RTLD_LAZY | RTLD_LOCAL);
    if (!library)
        orr_error_set(err, ORR_ERROR_SYSTEM, "%s", dlerror());
    return library;
}

OrrLibrary *orr_library_if_loaded(const char *name) {
    return dlopen(name, RTLD_LAZY | RTLD_LOCAL | RTLD_NOLOAD);
}

OrrLibraryFunction orr_library_function(OrrLibrary *library, const char *name) {
    return (OrrLibraryFunction)dlsym(library, name);
}
