add_subdirectory(${PROJECT_SOURCE_DIR}/bench/peer peer)
add_tests_here(peer)
set_tests_properties(test_glsl test_fixed_function test_texture_filtering PROPERTIES ENVIRONMENT
                     "LSAN_OPTIONS=suppressions='${CMAKE_CURRENT_SOURCE_DIR}/mesa.supp'")
