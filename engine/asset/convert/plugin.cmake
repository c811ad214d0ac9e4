pkg_check_modules(ORRERY_DRACO REQUIRED draco)
pkg_check_modules(ORRERY_EXR REQUIRED OpenEXR)
orrery_add_converter(decode-draco ORRERY_DRACO ${CMAKE_CURRENT_LIST_DIR}/decode_draco.cpp)
orrery_add_converter(decode-exr ORRERY_EXR ${CMAKE_CURRENT_LIST_DIR}/decode_exr.cpp)
