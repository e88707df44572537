# The host's side is always built. The kernels are compiled to one file, which card.c includes.
list(APPEND libraries ${CMAKE_DL_LIBS})
find_program(PHONG_NVCC nvcc HINTS ENV CUDA_HOME ENV CUDA_PATH PATHS /usr/local/cuda
             PATH_SUFFIXES bin)
if(PHONG_NVCC AND NOT PHONG_SANITIZE AND NOT CMAKE_CROSSCOMPILING)
  set(cuda_by_default ON)
endif()
option(PHONG_CUDA "Compile the kernels of --device cuda; needs nvcc 12 or later" ${cuda_by_default})

if(PHONG_CUDA)
  if(NOT PHONG_NVCC)
    message(FATAL_ERROR "PHONG_CUDA is on, but nvcc was not found")
  endif()
  set(fatbin ${PROJECT_BINARY_DIR}/kernels.fatbin)
  file(GLOB kernel_sources CONFIGURE_DEPENDS src/cuda/kernels/* src/cuda/launch.h src/kernel/*.h)
  # Machine code for the A100 and H100 and their relatives, and PTX for the driver to compile for
  # any other. As on the CPU, no multiply and add are fused unasked.
  add_custom_command(
    OUTPUT ${fatbin} DEPENDS ${kernel_sources} include/phong.h VERBATIM
    COMMAND ${PHONG_NVCC} -fatbin -std=c++20 --fmad=false
            "-gencode=arch=compute_75,code=[sm_80,sm_90,compute_75]"
            "$<$<BOOL:${PHONG_WERROR}>:-Werror=all-warnings>"
            -I${PROJECT_SOURCE_DIR}/include -I${PROJECT_SOURCE_DIR}/src
            ${PROJECT_SOURCE_DIR}/src/cuda/kernels/entries.cu -o ${fatbin}
    COMMAND_EXPAND_LISTS)
  set_source_files_properties(src/cuda/card.c PROPERTIES OBJECT_DEPENDS ${fatbin}
                              COMPILE_DEFINITIONS PHONG_FATBIN="${fatbin}")
endif()
