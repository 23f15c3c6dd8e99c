# Everything that comes from outside, as interface targets.

find_package(Threads REQUIRED)

find_library(OPENCUDA_LLVM_LIBRARY LLVM PATHS ${OPENCUDA_LLVM_ROOT}/lib NO_DEFAULT_PATH REQUIRED)
find_library(OPENCUDA_ZSTD_LIBRARY zstd REQUIRED)
find_library(OPENCUDA_LZ4_LIBRARY lz4 REQUIRED)
find_library(OPENCUDA_ZIP_LIBRARY zip REQUIRED)
find_file(OPENCUDA_LIBCLC nvptx64--.bc PATHS ${OPENCUDA_LLVM_ROOT} /usr PATH_SUFFIXES lib/clc share/clc
  REQUIRED)
find_program(OPENCUDA_PTXAS_ON_PATH ptxas)
file(REAL_PATH ${OPENCUDA_PTXAS_ON_PATH} ptxas)
string(REGEX REPLACE "/bin/[^/]*$" "" toolkit_on_path ${ptxas})
find_path(OPENCUDA_CUDA_INCLUDE cuda_runtime_api.h
  HINTS ENV CUDA_HOME ENV CUDA_PATH ${toolkit_on_path}
  PATHS /usr/local/cuda /opt/cuda $ENV{XDG_DATA_HOME}/opencuda/cuda $ENV{HOME}/.local/share/opencuda/cuda
  PATH_SUFFIXES include targets/x86_64-linux/include)
if(NOT OPENCUDA_CUDA_INCLUDE)
  # Neither is cached, so running CMake again finds a toolkit that has come since.
  message(STATUS "No CUDA toolkit: building against our own headers, without the tests")
  set(OPENCUDA_CUDA_INCLUDE ${PROJECT_SOURCE_DIR}/runtime/own-toolkit/include)
  set(OPENCUDA_TESTS OFF)
endif()

# Always the shared libLLVM: a static copy beside libomptarget's aborts at start-up.
add_library(llvm INTERFACE)
target_include_directories(llvm SYSTEM INTERFACE ${OPENCUDA_LLVM_ROOT}/include)
target_link_libraries(llvm INTERFACE ${OPENCUDA_LLVM_LIBRARY})

# Clang is linked statically, which lets driver/mend replace its functions. lld takes the archives in
# any order.
add_library(clang INTERFACE)
foreach(part Analysis AnalysisLifetimeSafety APINotes AST ASTMatchers Basic CodeGen CrossTU Driver
    Edit ExtractAPI Format Frontend FrontendTool Index InstallAPI Lex Options Parse Rewrite
    RewriteFrontend Sema Serialization StaticAnalyzerCheckers StaticAnalyzerCore
    StaticAnalyzerFrontend Support Tooling ToolingCore ToolingInclusions)
  target_link_libraries(clang INTERFACE ${OPENCUDA_LLVM_ROOT}/lib/libclang${part}.a)
endforeach()
target_link_libraries(clang INTERFACE llvm)

# NVIDIA's declarations where there are any, so that the compiler checks our signatures against theirs.
add_library(cuda_headers INTERFACE)
target_include_directories(cuda_headers SYSTEM INTERFACE ${OPENCUDA_CUDA_INCLUDE})

find_program(OPENCUDA_CCACHE ccache)
if(OPENCUDA_CCACHE)
  # It caches nothing that uses a precompiled header unless told so.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_SLOPPINESS=pch_defines,time_macros ${OPENCUDA_CCACHE})
endif()
