# Gives the targets phong::phong (shared) and phong::phong_static.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/phong-targets.cmake)
