opencuda_library(migrate_opencl_warps SOURCES Intrinsics.cpp Lowering.cpp
  USES migrate_mappings migrate_rewrite)
