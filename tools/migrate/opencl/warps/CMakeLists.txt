opencuda_library(migrate_opencl_warps
  SOURCES Collectives.cpp Halves.cpp Harmless.cpp Helpers.cpp Hoisting.cpp IntrinsicRows.cpp
    Intrinsics.cpp Locals.cpp Lockstep.cpp Lowering.cpp Meeting.cpp Pocl.cpp Predication.cpp
    Scopes.cpp Uniformity.cpp
  USES migrate_mappings migrate_rewrite)
