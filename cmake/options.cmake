# The compiler settings of all our own code.
add_library(orrery_warnings INTERFACE)
add_library(orrery_options INTERFACE)
target_link_libraries(orrery_options INTERFACE orrery_warnings)
target_compile_definitions(orrery_options INTERFACE ORR_VERSION="${PROJECT_VERSION}")
if(WIN32)
    target_compile_definitions(orrery_warnings INTERFACE _WIN32_WINNT=0x0A00 __USE_MINGW_ANSI_STDIO=1)
endif()
# Without contraction into fused multiply-adds, every CPU simulates a scene to the same bits.
# Vectors of four doubles are passed only within one build, so their calling convention is no matter.
# Descriptors leave out the members whose default, zero, will do.
target_compile_options(orrery_warnings INTERFACE
    -Wall -Wextra -Wshadow -Wformat=2 -Wvla -Wno-missing-field-initializers -Wno-psabi
    -ffp-contract=off -fno-math-errno
    "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>")
if(ORRERY_WERROR)
    target_compile_options(orrery_warnings INTERFACE -Werror)
endif()
if(ORRERY_SANITIZE)
    set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
    target_compile_options(orrery_options INTERFACE ${sanitizers} -fno-omit-frame-pointer)
    target_link_options(orrery_options INTERFACE ${sanitizers})
endif()
