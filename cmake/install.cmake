include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/phong)
install(TARGETS phong phong_static EXPORT phong-targets
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES include/phong.h TYPE INCLUDE)
install(EXPORT phong-targets NAMESPACE phong:: DESTINATION ${package_folder})
write_basic_package_version_file(phong-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/phong-config.cmake ${PROJECT_BINARY_DIR}/phong-config-version.cmake
        DESTINATION ${package_folder})

file(RELATIVE_PATH pkgconfig_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
set(private_flags ${libraries})
list(FILTER private_flags EXCLUDE REGEX "::")
list(TRANSFORM private_flags REPLACE "^.*/lib([^/]+)\\.(so|a)$" "\\1")
list(TRANSFORM private_flags PREPEND -l)
list(JOIN private_flags " " private_flags)
configure_file(cmake/phong.pc.in phong.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/phong.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(TARGET command)
  install(TARGETS command)
  include(desktop/install.cmake)
endif()

# Without this, programs would not find a library that root has just put in /usr/local/lib.
install(CODE [[
  if("$ENV{DESTDIR}" STREQUAL "")
    execute_process(COMMAND ldconfig OUTPUT_QUIET ERROR_QUIET)
  endif()
]])
