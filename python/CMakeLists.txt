# The Python package. The wheel is the install component "python".
find_package(Python 3.11 COMPONENTS Interpreter Development.Module)
if(NOT Python_FOUND)
  fail_without("Python 3.11 or later and its headers")
endif()

file(GLOB native_sources CONFIGURE_DEPENDS native/*.c)
add_library(python_core MODULE ${native_sources})
target_link_libraries(python_core PRIVATE phong_static Python::Module)
target_compile_definitions(python_core PRIVATE Py_LIMITED_API=0x030B0000)
# The library's names stay inside, so that they cannot meet another copy's.
target_link_options(python_core PRIVATE -Wl,--exclude-libs,ALL)

# The build folder gets a package too, for PYTHONPATH, with links to the sources and the programs.
set(package ${CMAKE_CURRENT_BINARY_DIR}/phong)
set_target_properties(python_core PROPERTIES OUTPUT_NAME _core PREFIX "" SUFFIX .abi3.so
                      LIBRARY_OUTPUT_DIRECTORY ${package})
file(MAKE_DIRECTORY ${package})
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/phong phong/*.py)
foreach(module ${modules})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/phong/${module} ${package}/${module} SYMBOLIC)
endforeach()
file(CREATE_LINK ${PROJECT_BINARY_DIR}/phong ${package}/phong SYMBOLIC)
file(CREATE_LINK ${PROJECT_BINARY_DIR}/phong-assimp ${package}/phong-assimp SYMBOLIC)

add_executable(python_launcher launcher.c)
set_target_properties(python_launcher PROPERTIES OUTPUT_NAME phong RUNTIME_OUTPUT_DIRECTORY scripts)

add_custom_target(python_package)
add_dependencies(python_package python_core python_launcher command)

if(SKBUILD)
  install(TARGETS python_core DESTINATION phong COMPONENT python)
  install(TARGETS command DESTINATION phong COMPONENT python)
  if(TARGET phong-assimp)
    install(TARGETS phong-assimp DESTINATION phong COMPONENT python)
  endif()
  install(TARGETS python_launcher DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT python)
endif()

if(PHONG_TESTS)
  file(GLOB tests CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/python/test_*.py)
  foreach(test ${tests})
    get_filename_component(name ${test} NAME_WE)
    add_test(NAME python_${name} COMMAND ${Python_EXECUTABLE} -B -m pytest ${test})
    set_tests_properties(python_${name} PROPERTIES LABELS python TIMEOUT 600
                         ENVIRONMENT PYTHONPATH=${CMAKE_CURRENT_BINARY_DIR})
  endforeach()
  add_test(NAME python_test_device_on_host
           COMMAND ${Python_EXECUTABLE} -B -m pytest ${PROJECT_SOURCE_DIR}/tests/python/test_device.py)
  set_tests_properties(python_test_device_on_host PROPERTIES LABELS "python;cuda" ENVIRONMENT
    "PYTHONPATH=${CMAKE_CURRENT_BINARY_DIR};LD_LIBRARY_PATH=${PROJECT_BINARY_DIR}/tests/cuda/host")
endif()
