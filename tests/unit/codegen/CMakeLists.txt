opencuda_unit_test(codegen
  SOURCES AbiTest.cpp CodegenTest.cpp PassesTest.cpp PrintfTest.cpp
  USES codegen)
target_compile_definitions(codegen_test PRIVATE
  DEVICE_RUNTIME="${OPENCUDA_RUNTIME_DIR}/openmp-device.bc"
  MATH_LIBRARY="${OPENCUDA_CUDA_INCLUDE}/../nvvm/libdevice/libdevice.10.bc")
