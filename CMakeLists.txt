cmake_minimum_required(VERSION 3.18)
file(STRINGS include/phong.h version REGEX "define PHONG_VERSION")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(phong VERSION ${version} LANGUAGES C
        DESCRIPTION "Draws 3D models with the Phong reflection model, with no display or driver")

option(PHONG_FILES "Read models, write pictures and build the command" ON)
option(PHONG_TESTS "Build the tests" OFF)
option(PHONG_BENCH "Build the benchmark" OFF)
option(PHONG_FUZZ "Build the libFuzzer targets; needs clang" OFF)
option(PHONG_WERROR "Treat warnings as errors" OFF)
set(PHONG_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined or thread")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_definitions(_GNU_SOURCE)
# Coverage is the same on every machine only if no multiply and add are fused unasked.
add_compile_options(-ffp-contract=off -fno-math-errno
                    -Wall -Wextra -Wshadow -Wconversion -Wvla -Wformat=2
                    -Wno-missing-field-initializers
                    "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>"
                    $<$<BOOL:${PHONG_WERROR}>:-Werror>)
if(PHONG_SANITIZE)
  set(CMAKE_C_FLAGS_RELEASE "-O1 -g1")
  add_compile_options(-fsanitize=${PHONG_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${PHONG_SANITIZE})
  # Forcing the instrumented kernel inline would take minutes to compile.
  add_compile_definitions("KERNEL=static inline __attribute__((unused))")
endif()
if(PHONG_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()
include_directories(include src)

include(GNUInstallDirs)
find_package(Threads REQUIRED)
set(libraries Threads::Threads m)
set(folders base scene frame cpu render)
if(PHONG_FILES)
  find_package(PkgConfig REQUIRED)
  set(file_folders image formats formats/gltf formats/3mf formats/assimp job batch)
  foreach(folder ${file_folders})
    include(src/${folder}/needs.cmake OPTIONAL)
  endforeach()
  pkg_check_modules(FILE_LIBRARIES REQUIRED ${packages})
  include_directories(SYSTEM ${FILE_LIBRARIES_INCLUDE_DIRS})
  list(APPEND libraries ${FILE_LIBRARIES_LINK_LIBRARIES})
  list(APPEND folders ${file_folders})
endif()

list(TRANSFORM folders REPLACE ".+" "src/\\0/*.c" OUTPUT_VARIABLE patterns)
file(GLOB sources CONFIGURE_DEPENDS ${patterns})
add_library(objects OBJECT ${sources} ${extra_sources})
set(objects $<TARGET_OBJECTS:objects>)

# src/cpu/simd is compiled once for each instruction set; src/cpu/isa.c chooses at run time.
file(GLOB simd_sources CONFIGURE_DEPENDS src/cpu/simd/*.c)
function(add_instruction_set name lanes)
  add_library(${name} OBJECT ${simd_sources})
  target_compile_definitions(${name} PRIVATE ISA=${name} LANES=${lanes})
  # GCC would keep structs of vectors in memory, and copy them there, unless told how large they get.
  target_compile_options(${name} PRIVATE ${ARGN}
                         $<$<C_COMPILER_ID:GNU>:--param=sra-max-scalarization-size-Ospeed=4096>)
  set(objects ${objects} $<TARGET_OBJECTS:${name}> PARENT_SCOPE)
endfunction()
add_instruction_set(scalar 1)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64")
  add_instruction_set(sse 4 -msse4.1)
  add_instruction_set(avx2 8 -mavx2 -mfma -mbmi -mbmi2)
  add_instruction_set(avx512 16 -mavx512f -mavx512dq -mavx512bw -mavx512vl -mfma -mbmi -mbmi2)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  add_instruction_set(neon 4)
endif()

add_library(phong_static STATIC ${objects})
add_library(phong SHARED ${objects})
target_link_libraries(phong_static PUBLIC ${libraries})
target_link_libraries(phong PRIVATE ${libraries})
set_target_properties(phong_static PROPERTIES OUTPUT_NAME phong)
set_target_properties(phong PROPERTIES VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

if(TARGET phong-assimp)
  add_dependencies(phong_static phong-assimp)
  add_dependencies(phong phong-assimp)
endif()

if(PHONG_FILES)
  file(GLOB command_sources CONFIGURE_DEPENDS cli/*.c)
  add_executable(command ${command_sources})
  target_link_libraries(command PRIVATE phong_static)
  set_target_properties(command PROPERTIES OUTPUT_NAME phong)
endif()

include(cmake/install.cmake)

if(PHONG_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(PHONG_BENCH)
  add_subdirectory(bench)
endif()
