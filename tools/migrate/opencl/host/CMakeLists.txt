opencuda_library(migrate_opencl_host
  SOURCES Branches.cpp Functions.cpp Host.cpp Instances.cpp Launches.cpp Names.cpp Stubs.cpp
    Uses.cpp Variables.cpp
  USES migrate_opencl_kernels migrate_mappings migrate_rewrite)
