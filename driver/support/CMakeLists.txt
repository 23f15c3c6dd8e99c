opencuda_library(support
  SOURCES Errors.cpp Files.cpp Heap.cpp Installation.cpp Process.cpp
  USES llvm)
set_source_files_properties(Installation.cpp PROPERTIES COMPILE_DEFINITIONS
  "OPENCUDA_VERSION=\"${PROJECT_VERSION}\";OPENCUDA_LLVM_ROOT=\"${OPENCUDA_LLVM_ROOT}\";OPENCUDA_RUNTIME_SUBDIR=\"${OPENCUDA_RUNTIME_SUBDIR}\"")
