opencuda_library(migrate_rust SOURCES Rust.cpp USES migrate_mappings migrate_rewrite)
