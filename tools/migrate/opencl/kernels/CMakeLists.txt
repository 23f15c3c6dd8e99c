opencuda_library(migrate_opencl_kernels
  SOURCES Declarations.cpp Expressions.cpp Functions.cpp Inference.cpp Kernels.cpp Layout.cpp
    Literals.cpp Names.cpp Operators.cpp Pointers.cpp Results.cpp Scope.cpp Statements.cpp
    Storage.cpp WorkItems.cpp
  USES clang migrate_mappings migrate_opencl_warps migrate_rewrite)
