pkg_check_modules(DECODERS REQUIRED IMPORTED_TARGET libpng jansson)
add_compile_definitions(PHONG_COMMAND="$<TARGET_FILE:command>")
add_tests_here(PkgConfig::DECODERS)
target_link_libraries(test_models PRIVATE fuzz_harness) # which writes 3MF files
add_dependencies(command_helpers command)
