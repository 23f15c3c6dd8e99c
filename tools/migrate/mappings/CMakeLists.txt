opencuda_library(migrate_mappings SOURCES DeviceFunctions.cpp Families.cpp USES llvm)
