# Loading shared libraries would take the command longer than loading most models. So Draco, pugixml
# and the C++ library are linked into it, and cli/late_libraries.c loads two more only when they are
# needed. python/finish-wheel knows those two as well. Sanitizers replace the C++ allocator.
option(PHONG_QUICK_START "Link the command for a quick start" ON)
find_library(DRACO_ARCHIVE libdraco.a HINTS ${FILE_LIBRARIES_LIBRARY_DIRS})
find_library(PUGIXML_ARCHIVE libpugixml.a HINTS ${FILE_LIBRARIES_LIBRARY_DIRS})
if(NOT PHONG_QUICK_START OR NOT DRACO_ARCHIVE OR NOT PUGIXML_ARCHIVE OR PHONG_SANITIZE)
  return()
endif()

foreach(name zip meshoptimizer)
  find_library(LIBRARY_${name} ${name} HINTS ${FILE_LIBRARIES_LIBRARY_DIRS})
  execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${LIBRARY_${name}} OUTPUT_VARIABLE headers)
  if(NOT headers MATCHES "SONAME +([^\n]+)")
    return()
  endif()
  string(TOUPPER ${name} name)
  list(APPEND late_libraries ${name}_LIBRARY="${CMAKE_MATCH_1}")
endforeach()
set_property(SOURCE cli/late_libraries.c PROPERTY COMPILE_DEFINITIONS ${late_libraries})

set(linked ${libraries})
list(FILTER linked EXCLUDE REGEX "draco|pugixml|stdc\\+\\+")
set_property(TARGET command PROPERTY LINK_LIBRARIES
             $<TARGET_FILE:phong_static> ${DRACO_ARCHIVE} ${PUGIXML_ARCHIVE} ${linked})
add_dependencies(command phong_static)
target_link_options(command PRIVATE -static-libstdc++ -static-libgcc
                    -Wl,--as-needed,--gc-sections,--exclude-libs,ALL)
set_property(TARGET command PROPERTY LINKER_LANGUAGE CXX)
