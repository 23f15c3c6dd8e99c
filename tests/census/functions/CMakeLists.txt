find_library(OPENCUDA_LIBCLANG clang PATHS ${OPENCUDA_LLVM_ROOT}/lib NO_DEFAULT_PATH REQUIRED)

add_executable(census-functions Build.cpp Census.cpp Compare.cpp Declarations.cpp Effects.cpp
  Guide.cpp Inputs.cpp Run.cpp)
target_link_libraries(census-functions PRIVATE llvm ${OPENCUDA_LIBCLANG} opencuda-driver cuda_headers)
target_precompile_headers(census-functions REUSE_FROM support_headers)
# These are for one file, so that the others can share the precompiled headers.
set_source_files_properties(Census.cpp PROPERTIES COMPILE_DEFINITIONS
  "TOOLKIT_HEADERS=\"${OPENCUDA_CUDA_INCLUDE}\";HARNESS=\"${CMAKE_CURRENT_SOURCE_DIR}/harness.h\"")
