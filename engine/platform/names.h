/* How this system names things. */
#pragma once

#if defined(_WIN32)
#define ORR_SYSTEM_NAME "windows"
#define ORR_LIBRARY_FILE "lib%s-%d.dll" /* From a stem and a major version. */
#define ORR_PLUGIN_SUFFIX ".dll"
#define ORR_PROGRAM_SUFFIX ".exe"
#define ORR_HAS_DRIVES 1
#define ORR_NAMES_DISPLAYS 0 /* In DISPLAY or WAYLAND_DISPLAY. */
#elif defined(__APPLE__)
#define ORR_SYSTEM_NAME "macos"
#define ORR_LIBRARY_FILE "lib%s.%d.dylib"
#define ORR_PLUGIN_SUFFIX ".so"
#define ORR_PROGRAM_SUFFIX ""
#define ORR_HAS_DRIVES 0
#define ORR_NAMES_DISPLAYS 0
#else
#define ORR_SYSTEM_NAME "linux"
#define ORR_LIBRARY_FILE "lib%s.so.%d"
#define ORR_PLUGIN_SUFFIX ".so"
#define ORR_PROGRAM_SUFFIX ""
#define ORR_HAS_DRIVES 0
#define ORR_NAMES_DISPLAYS 1
#endif
