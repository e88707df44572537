add_compile_definitions(FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}"
                        SANITIZED=$<BOOL:${PHONG_SANITIZE}>)
add_tests_here(command_helpers)
