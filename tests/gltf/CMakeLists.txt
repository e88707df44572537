add_tests_here(formats_helpers)
target_sources(gltf_helpers PRIVATE draco_encoder.cpp)

# test_gltf_allocation stands between the library and the allocator.
target_link_options(test_gltf_allocation PRIVATE -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc)

if(PHONG_SANITIZE)
  target_compile_definitions(test_gltf_limits PRIVATE SANITIZED)
endif()
