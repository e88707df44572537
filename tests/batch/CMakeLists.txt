add_compile_definitions(FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}")
add_tests_here(command_helpers)
