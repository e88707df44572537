add_tests_here(formats_helpers)

if(PHONG_SANITIZE)
  target_compile_definitions(test_3mf_damage PRIVATE SANITIZED)
endif()
