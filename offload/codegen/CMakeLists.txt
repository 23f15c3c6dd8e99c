file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
opencuda_library(codegen SOURCES ${sources} USES image llvm)
add_dependencies(codegen openmp-device)
