find_package(PkgConfig REQUIRED)
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
include_directories(.)
if(PHONG_SANITIZE) # sanitizers cannot live within caps on memory
  add_compile_definitions(SANITIZED)
endif()

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_link_libraries(test_support PUBLIC phong_static PkgConfig::CMOCKA)

add_library(failing_allocator OBJECT allocator/failing.c)
target_link_options(failing_allocator INTERFACE
                    -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=aligned_alloc)

add_custom_target(threaded_tests) # those worth running under the thread sanitizer

# Makes a test of each test_*.c in the calling folder, linked with the folder's other sources and
# with the given libraries. The folder's name is the tests' label.
function(add_tests_here)
  get_filename_component(label ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  file(GLOB tests CONFIGURE_DEPENDS test_*.c)
  file(GLOB helpers CONFIGURE_DEPENDS *.c)
  list(REMOVE_ITEM helpers ${tests})
  set(libraries test_support ${ARGN})
  if(helpers)
    add_library(${label}_helpers STATIC ${helpers})
    target_link_libraries(${label}_helpers PUBLIC ${libraries})
    set(libraries ${label}_helpers)
  endif()
  foreach(source ${tests})
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE ${libraries})
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES LABELS ${label} TIMEOUT 600)
    if(name MATCHES threads)
      add_dependencies(threaded_tests ${name})
    endif()
  endforeach()
endfunction()

if(PHONG_FILES)
  add_subdirectory(fuzz)
endif()
if(PHONG_FUZZ) # counting the branches of the other tests would steer no fuzzer, and is slow
  add_compile_options(-fno-sanitize=fuzzer-no-link)
endif()

set(folders scene render)
if(PHONG_FILES)
  list(APPEND folders opengl image formats gltf 3mf assimp command batch)
endif()
if(NOT CMAKE_CROSSCOMPILING)
  list(APPEND folders cuda)
endif()
foreach(folder ${folders})
  add_subdirectory(${folder})
endforeach()
