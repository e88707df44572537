if(NOT TARGET phong-assimp)
  return()
endif()

add_tests_here(formats_helpers)
# Programs find the helper beside themselves.
file(CREATE_LINK ${PROJECT_BINARY_DIR}/phong-assimp ${CMAKE_CURRENT_BINARY_DIR}/phong-assimp SYMBOLIC)
add_dependencies(assimp_helpers phong-assimp)

add_test(NAME test_assimp_install
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install ${CMAKE_COMMAND} ${PROJECT_BINARY_DIR}
                 $<TARGET_FILE:load_with_library>)
set_tests_properties(test_assimp_install PROPERTIES LABELS assimp)
add_executable(load_with_library installed/load.c)
target_link_libraries(load_with_library PRIVATE phong)
add_dependencies(load_with_library command phong-assimp)
set_target_properties(load_with_library PROPERTIES SKIP_BUILD_RPATH ON)
if(PHONG_SANITIZE) # the library's C++ file needs that language's part of the run-time
  set_target_properties(load_with_library PROPERTIES LINKER_LANGUAGE CXX)
endif()
