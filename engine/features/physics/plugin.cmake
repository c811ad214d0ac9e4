# Shapes meet in double precision, so that a marble lies still on a field. The solver works near its
# own origin, and is quicker in single.
pkg_check_modules(ORRERY_BULLET_DOUBLE REQUIRED bullet-float64)
pkg_check_modules(ORRERY_BULLET REQUIRED bullet)
list(FILTER ORRERY_BULLET_DOUBLE_LINK_LIBRARIES EXCLUDE REGEX "SoftBody|Dynamics")
list(FILTER ORRERY_BULLET_LINK_LIBRARIES EXCLUDE REGEX SoftBody)
orrery_add_plugin(collision ORRERY_BULLET_DOUBLE ${CMAKE_CURRENT_LIST_DIR}/bullet/collision.cpp)
orrery_add_plugin(solver ORRERY_BULLET ${CMAKE_CURRENT_LIST_DIR}/bullet/solver.cpp)
