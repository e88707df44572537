# The library does not link Assimp: it runs the program in assimp-helper/.
set(helper_folder ${CMAKE_INSTALL_FULL_LIBEXECDIR}/phong)
file(RELATIVE_PATH helper_from_program ${CMAKE_INSTALL_FULL_BINDIR} ${helper_folder})
file(RELATIVE_PATH helper_from_library ${CMAKE_INSTALL_FULL_LIBDIR} ${helper_folder})
set_property(SOURCE src/formats/assimp/locate.c PROPERTY COMPILE_DEFINITIONS
             HELPER_FOLDER="${helper_folder}"
             HELPER_FROM_PROGRAM="${helper_from_program}"
             HELPER_FROM_LIBRARY="${helper_from_library}")
list(APPEND libraries ${CMAKE_DL_LIBS})

pkg_check_modules(ASSIMP IMPORTED_TARGET assimp)
if(NOT ASSIMP_FOUND)
  message(STATUS "Without Assimp, FBX, DAE and 3DS files will not be read")
  return()
endif()

file(GLOB helper_sources CONFIGURE_DEPENDS assimp-helper/*.c)
add_executable(phong-assimp ${helper_sources} src/base/memory.c src/formats/name_map.c)
target_link_libraries(phong-assimp PRIVATE PkgConfig::ASSIMP m)
if(PHONG_SANITIZE) # sanitizers cannot live within its limit on address space
  target_compile_options(phong-assimp PRIVATE -fno-sanitize=all)
  target_link_options(phong-assimp PRIVATE -fno-sanitize=all)
endif()
install(TARGETS phong-assimp DESTINATION ${CMAKE_INSTALL_LIBEXECDIR}/phong)
