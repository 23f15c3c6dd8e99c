# What a build uses in place of NVIDIA's toolkit: headers and a math library.
set(subdir ${OPENCUDA_RUNTIME_SUBDIR}/own-toolkit)

file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} include/*)
foreach(header IN LISTS headers)
  configure_file(${header} ${PROJECT_BINARY_DIR}/${subdir}/${header} COPYONLY)
endforeach()
install(DIRECTORY include DESTINATION ${subdir})

add_library(own_math OBJECT math/Bessel.cpp math/Conversions.cpp math/DoubleTrigonometry.cpp
  math/Exact.cpp math/Exponentials.cpp math/Integers.cpp math/LongTail.cpp math/Special.cpp
  math/Trigonometry.cpp)
# __nvvm_reflect must survive until a program's own flags answer it.
target_compile_options(own_math PRIVATE
  --target=nvptx64-nvidia-cuda -march=sm_75 --cuda-feature=+ptx63 -nogpulib -nostdlibinc
  --cuda-path=/dev/null -emit-llvm -O2 -g0 -fno-exceptions -fno-math-errno -ffp-contract=off
  "SHELL:-mllvm -nvvm-reflect-enable=false")

# Of libclc, only what our functions call is taken, and it stays internal.
set(library ${PROJECT_BINARY_DIR}/${subdir}/math.bc)
set(link ${OPENCUDA_LLVM_ROOT}/bin/llvm-link)
add_custom_command(OUTPUT ${library}
  COMMAND ${link} $<TARGET_OBJECTS:own_math> -o ours.bc
  COMMAND ${link} --only-needed --internalize --suppress-warnings ours.bc ${OPENCUDA_LIBCLC}
    -o ${library}
  DEPENDS own_math $<TARGET_OBJECTS:own_math> ${OPENCUDA_LIBCLC}
  COMMAND_EXPAND_LISTS)
add_custom_target(own-toolkit ALL DEPENDS ${library})
install(FILES ${library} DESTINATION ${subdir})
