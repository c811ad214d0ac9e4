/* How this system names libraries and programs. */
#pragma once

#define ORR_LIBRARY_FILE "lib%s.so.%d" /* From a stem and a major version. */
#define ORR_PLUGIN_SUFFIX ".so"
#define ORR_PROGRAM_SUFFIX ""
