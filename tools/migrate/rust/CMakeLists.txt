opencuda_library(migrate_rust
  SOURCES Aggregates.cpp Calls.cpp Expressions.cpp Host.cpp Intrinsics.cpp Kernels.cpp Layout.cpp
    Literals.cpp Loops.cpp Names.cpp Prepare.cpp Rust.cpp Simplify.cpp StandIns.cpp Statements.cpp
    Writer.cpp Writes.cpp
  USES migrate_mappings migrate_rewrite)
