pkg_check_modules(DECODERS REQUIRED IMPORTED_TARGET libpng libturbojpeg jansson)
add_compile_definitions(PHONG_COMMAND="$<TARGET_FILE:command>")
add_tests_here(PkgConfig::DECODERS)
target_link_libraries(test_models PRIVATE fuzz_harness) # which writes 3MF and GLB files
target_compile_definitions(test_models PRIVATE FUZZ_SEEDS="${PROJECT_SOURCE_DIR}/tests/fuzz/seeds")
add_dependencies(command_helpers command)

# The distribution's OpenCV is for the distribution's Python, which may not be first on the PATH.
find_program(OPENCV_PYTHON python3 HINTS /usr/bin)
foreach(script opencv_projection animations completions)
  add_test(NAME ${script}
           COMMAND ${OPENCV_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/${script}.py $<TARGET_FILE:command>)
  set_tests_properties(${script} PROPERTIES LABELS command)
endforeach()

add_test(NAME desktop
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/desktop ${CMAKE_COMMAND} ${PROJECT_BINARY_DIR}
                 ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR})
set_tests_properties(desktop PROPERTIES LABELS command SKIP_RETURN_CODE 77)
