if(PHONG_SANITIZE)
  add_compile_definitions(SANITIZED)
endif()
add_tests_here()
