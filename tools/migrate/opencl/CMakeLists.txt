foreach(part warps kernels host)
  add_subdirectory(${part})
endforeach()
opencuda_library(migrate_opencl SOURCES OpenCl.cpp USES migrate_opencl_host)
