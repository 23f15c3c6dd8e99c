opencuda_library(migrate SOURCES Migrate.cpp
  USES migrate_analysis migrate_hip migrate_opencl migrate_rust migrate_sycl)
