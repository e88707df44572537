# What file managers, man and shells need to know of the command.
configure_file(desktop/phong.thumbnailer.in phong.thumbnailer @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/phong.thumbnailer
        DESTINATION ${CMAKE_INSTALL_DATADIR}/thumbnailers)
install(FILES desktop/phong.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/mime/packages)
install(CODE "set(mime_folder \"${CMAKE_INSTALL_DATADIR}/mime\")")
install(CODE [[
  if("$ENV{DESTDIR}" STREQUAL "")
    execute_process(COMMAND update-mime-database ${mime_folder}
                    WORKING_DIRECTORY ${CMAKE_INSTALL_PREFIX} OUTPUT_QUIET ERROR_QUIET)
  endif()
]])

# The command prints the rest, so it must run here.
if(CMAKE_CROSSCOMPILING)
  return()
endif()
function(install_generated kind name folder)
  set(file ${PROJECT_BINARY_DIR}/generated.${kind})
  add_custom_command(TARGET command POST_BUILD COMMAND command --generate ${kind} > ${file})
  install(FILES ${file} RENAME ${name} DESTINATION ${folder})
endfunction()
install_generated(man phong.1 ${CMAKE_INSTALL_MANDIR}/man1)
install_generated(bash phong ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install_generated(zsh _phong ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)
install_generated(fish phong.fish ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
