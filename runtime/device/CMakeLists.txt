# One bitcode file serves every architecture: offload/codegen sets the real target when it links it.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(openmp_device OBJECT ${sources})
target_compile_options(openmp_device PRIVATE
  --target=nvptx64-nvidia-cuda -march=sm_75 --cuda-feature=+ptx63 -nogpulib -nostdlibinc
  -Wno-unknown-cuda-version -emit-llvm -O2 -g0 -fno-exceptions -fno-rtti -fno-strict-aliasing)

set(bitcode ${OPENCUDA_RUNTIME_DIR}/openmp-device.bc)
add_custom_command(OUTPUT ${bitcode}
  COMMAND ${CMAKE_COMMAND} -E make_directory ${OPENCUDA_RUNTIME_DIR}
  COMMAND ${OPENCUDA_LLVM_ROOT}/bin/llvm-link $<TARGET_OBJECTS:openmp_device> -o ${bitcode}
  DEPENDS openmp_device $<TARGET_OBJECTS:openmp_device>
  COMMAND_EXPAND_LISTS)
add_custom_target(openmp-device ALL DEPENDS ${bitcode})
install(FILES ${bitcode} DESTINATION ${OPENCUDA_RUNTIME_SUBDIR})
