add_compile_definitions(SANITIZED=$<BOOL:${PHONG_SANITIZE}>)
add_tests_here()
