opencuda_library(migrate
  SOURCES Compare.cpp Inputs.cpp Makefile.cpp Migrate.cpp Migration.cpp OutputFolder.cpp Report.cpp
          Verify.cpp
  USES migrate_analysis migrate_hip migrate_opencl migrate_rust migrate_sycl)
