add_compile_definitions(FUZZ_SEEDS="${CMAKE_CURRENT_SOURCE_DIR}/seeds")
add_library(fuzz_harness STATIC harness.c wrappers.c)
target_link_libraries(fuzz_harness PUBLIC phong_static)

add_executable(test_replay test_replay.c)
target_link_libraries(test_replay PRIVATE fuzz_harness test_support)
add_test(NAME test_replay COMMAND test_replay)
set_tests_properties(test_replay PROPERTIES LABELS fuzz TIMEOUT 600)

if(NOT PHONG_FUZZ OR NOT CMAKE_C_COMPILER_ID MATCHES Clang)
  return()
endif()

# Each folder of seeds makes a target, and a short run of it.
add_custom_target(fuzzers)
file(GLOB readers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/seeds seeds/*)
foreach(reader ${readers})
  add_executable(fuzz_${reader} fuzzer.c)
  target_compile_definitions(fuzz_${reader} PRIVATE READER="${reader}")
  target_link_libraries(fuzz_${reader} PRIVATE fuzz_harness)
  target_link_options(fuzz_${reader} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers fuzz_${reader})
  add_test(NAME fuzz_${reader}
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run ${CMAKE_BINARY_DIR} 0 ${reader})
  set_tests_properties(fuzz_${reader} PROPERTIES LABELS fuzz TIMEOUT 600)
endforeach()
