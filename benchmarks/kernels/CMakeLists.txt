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

gpu_benchmark(ours.fatbin BY ${by_opencuda} FROM Kernels.cu)
gpu_benchmark(nvcc.fatbin BY ${by_nvcc} FROM Kernels.cu FLAGS -fatbin)
opencuda_library(beside_nvcc_main SOURCES BesideNvcc.cpp USES workloads)
gpu_benchmark(beside-nvcc BY ${by_opencuda}
  FROM OpenMP.cpp $<TARGET_FILE:beside_nvcc_main> $<TARGET_FILE:workloads> FLAGS -lcuda)
add_custom_target(beside-nvcc
  DEPENDS ${gpu_folder}/beside-nvcc ${gpu_folder}/ours.fatbin ${gpu_folder}/nvcc.fatbin)
add_dependencies(beside-nvcc opencuda-omp)

add_custom_target(kernel-benchmarks DEPENDS beside-pocl mock_driver)
