# Draco has only a C++ interface. Sanitizers need both compilers to be of one family.
if(NOT CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX} AND CMAKE_C_COMPILER MATCHES "(.*clang)([^/]*)$")
  set(CMAKE_CXX_COMPILER ${CMAKE_MATCH_1}++${CMAKE_MATCH_2})
endif()
enable_language(CXX)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
list(APPEND extra_sources src/formats/gltf/draco.cpp)

list(APPEND packages libcjson draco)
list(APPEND libraries b64 meshoptimizer stdc++) # these have no pkg-config files
