opencuda_library(migrate_hip SOURCES Hip.cpp USES migrate_mappings migrate_rewrite)
