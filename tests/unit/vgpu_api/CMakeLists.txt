find_program(OPENCUDA_PTXAS ptxas HINTS ${OPENCUDA_CUDA_INCLUDE}/../bin
  ${OPENCUDA_CUDA_INCLUDE}/../../../bin REQUIRED)
set(ptx ${CMAKE_CURRENT_SOURCE_DIR}/kernels.ptx)
add_custom_command(OUTPUT kernels.cubin DEPENDS ${ptx}
  COMMAND ${OPENCUDA_PTXAS} -arch=sm_80 ${ptx} -o kernels.cubin)

opencuda_unit_test(vgpu_api
  SOURCES DriverTest.cpp LaunchTest.cpp MemoryTest.cpp ProcessTest.cpp StreamTest.cpp kernels.cubin
  USES opencuda-vgpu image cuda_headers ${CMAKE_DL_LIBS})
target_compile_definitions(vgpu_api_test PRIVATE
  KERNELS_PTX="${ptx}" KERNELS_CUBIN="${CMAKE_CURRENT_BINARY_DIR}/kernels.cubin")
