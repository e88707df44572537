# Builds against an installed phong.
cmake_minimum_required(VERSION 3.18)
project(phong_examples C)
find_package(phong REQUIRED)

add_executable(tetrahedron tetrahedron.c)
target_link_libraries(tetrahedron PRIVATE phong::phong)

add_executable(thumbnail thumbnail.c)
target_link_libraries(thumbnail PRIVATE phong::phong_static)
