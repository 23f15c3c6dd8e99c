# test_kernels gives the paths of kernels.ptx and of its sm_80 cubin.
find_program(OPENCUDA_PTXAS ptxas HINTS ${OPENCUDA_CUDA_INCLUDE}/../bin
  ${OPENCUDA_CUDA_INCLUDE}/../../../bin REQUIRED)
set(ptx ${CMAKE_CURRENT_SOURCE_DIR}/kernels.ptx)
set(cubin ${CMAKE_CURRENT_BINARY_DIR}/kernels.cubin)
add_custom_command(OUTPUT ${cubin} DEPENDS ${ptx}
  COMMAND ${OPENCUDA_PTXAS} -arch=sm_80 ${ptx} -o ${cubin})
add_library(test_kernels INTERFACE ${cubin})
target_compile_definitions(test_kernels INTERFACE KERNELS_PTX="${ptx}" KERNELS_CUBIN="${cubin}")

opencuda_unit_test(vgpu_api
  SOURCES DriverTest.cpp LaunchTest.cpp MemoryTest.cpp ProcessTest.cpp StreamTest.cpp
  USES opencuda-vgpu image test_kernels cuda_headers ${CMAKE_DL_LIBS})
