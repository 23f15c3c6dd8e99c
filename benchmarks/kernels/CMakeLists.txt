# Only `make bench` and `make gpu-check` build these, so configuring needs no OpenCL.

opencuda_library(workloads SOURCES Cuda.cpp Race.cpp Workloads.cpp USES opencuda-driver cuda_headers)

add_custom_command(OUTPUT sm_90.fatbin
  COMMAND opencuda --offload-arch=sm_90 -O3 -Wall -Werror ${CMAKE_CURRENT_SOURCE_DIR}/Kernels.cu
    -o sm_90.fatbin
  DEPENDS Kernels.cu opencuda
  VERBATIM)
configure_file(Ports.cl . COPYONLY)
configure_file(Rewrites.cl . COPYONLY)

add_executable(beside-pocl BesidePocl.cpp Pocl.cpp sm_90.fatbin)
target_link_libraries(beside-pocl PRIVATE workloads OpenCL)
add_dependencies(beside-pocl opencuda-vgpu)
