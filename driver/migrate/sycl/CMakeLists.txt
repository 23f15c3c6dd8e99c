opencuda_library(migrate_sycl SOURCES Sycl.cpp USES migrate_mappings migrate_rewrite)
