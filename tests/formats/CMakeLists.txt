add_tests_here()

# test_allocation stands between the library and the allocator.
target_link_options(test_allocation PRIVATE
                    -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=aligned_alloc)

if(PHONG_SANITIZE)
  target_compile_definitions(test_texture_files PRIVATE SANITIZED)
endif()
