# find_package(OpenCUDA) gives:
#   OpenCUDA::opencuda, OpenCUDA::nvcc   the compiler, under its two names
#   OpenCUDA::cudart                     the CUDA runtime, for objects that another linker links
#   opencuda_offload(TARGET [ARCHITECTURES ARCH...])

if(CMAKE_VERSION VERSION_LESS 3.21)
  set(OpenCUDA_FOUND FALSE)
  set(OpenCUDA_NOT_FOUND_MESSAGE "OpenCUDA needs CMake 3.21 or later")
  return()
endif()

get_filename_component(OpenCUDA_PREFIX "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

if(NOT TARGET OpenCUDA::opencuda)
  add_executable(OpenCUDA::opencuda IMPORTED)
  add_executable(OpenCUDA::nvcc IMPORTED)
  add_library(OpenCUDA::cudart SHARED IMPORTED)
  set_property(TARGET OpenCUDA::opencuda PROPERTY IMPORTED_LOCATION "${OpenCUDA_PREFIX}/bin/opencuda")
  set_property(TARGET OpenCUDA::nvcc PROPERTY IMPORTED_LOCATION "${OpenCUDA_PREFIX}/bin/opencuda-nvcc")
  set_property(TARGET OpenCUDA::cudart
    PROPERTY IMPORTED_LOCATION "${OpenCUDA_PREFIX}/lib/opencuda/libopencuda-cudart.so.1")
endif()

# Has opencuda compile the target's C and C++ sources and link it, whatever compiles the rest of the
# project. ARCHITECTURES defaults to OPENCUDA_ARCHITECTURES, and that to opencuda's own default.
function(opencuda_offload target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" ARCHITECTURES)
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "opencuda_offload: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  if(NOT arg_ARCHITECTURES)
    set(arg_ARCHITECTURES ${OPENCUDA_ARCHITECTURES})
  endif()

  get_target_property(opencuda OpenCUDA::opencuda IMPORTED_LOCATION)
  foreach(launcher C_COMPILER CXX_COMPILER C_LINKER CXX_LINKER)
    set_property(TARGET ${target} PROPERTY ${launcher}_LAUNCHER
      "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/replace-compiler.sh" "${opencuda}")
  endforeach()
  foreach(arch IN LISTS arg_ARCHITECTURES)
    target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:C,CXX>:--offload-arch=${arch}>")
  endforeach()
endfunction()
