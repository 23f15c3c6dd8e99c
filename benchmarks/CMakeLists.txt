# Only `make bench` and `make gpu-check` build these, so configuring needs neither nvcc nor OpenCL.

find_program(OPENCUDA_NVCC nvcc
  HINTS ${OPENCUDA_CUDA_INCLUDE}/../bin ${OPENCUDA_CUDA_INCLUDE}/../../../bin)
if(NOT OPENCUDA_NVCC)
  set(OPENCUDA_NVCC nvcc)
endif()

set(by_opencuda opencuda -O3 -Wall -Werror -I ${PROJECT_SOURCE_DIR})
set(by_nvcc ${OPENCUDA_NVCC} -O3)
foreach(sm 75 80 90 100 120)
  list(APPEND by_opencuda --offload-arch=sm_${sm})
  list(APPEND by_nvcc -gencode arch=compute_${sm},code=[sm_${sm},compute_${sm}])
endforeach()

# What is meant for a real GPU lands in one folder, which the gpu-check archive takes whole.
set(gpu_folder ${CMAKE_CURRENT_BINARY_DIR}/gpu)
file(MAKE_DIRECTORY ${gpu_folder})

# gpu_benchmark(FILE BY compiler... FROM files... [FLAGS ...])
function(gpu_benchmark file)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "BY;FROM;FLAGS")
  file(GLOB headers *.h)
  if(opencuda IN_LIST arg_BY)
    set(product opencuda)
  endif()
  add_custom_command(OUTPUT ${gpu_folder}/${file}
    COMMAND ${arg_BY} ${arg_FROM} ${arg_FLAGS} -o ${gpu_folder}/${file}
    DEPENDS ${arg_FROM} ${headers} ${product}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    VERBATIM)
endfunction()

add_subdirectory(kernels EXCLUDE_FROM_ALL)
add_subdirectory(runtime EXCLUDE_FROM_ALL)
