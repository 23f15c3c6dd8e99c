opencuda_library(migrate_opencl_warps SOURCES Helpers.cpp IntrinsicRows.cpp Intrinsics.cpp Lowering.cpp
  USES migrate_mappings migrate_rewrite)
