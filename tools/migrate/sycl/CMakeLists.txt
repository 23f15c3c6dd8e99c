opencuda_library(migrate_sycl
  SOURCES Calls.cpp Context.cpp ControlFlow.cpp DeviceTables.cpp Divergence.cpp EarlyReturns.cpp
          Functions.cpp HostTables.cpp Indices.cpp Kernels.cpp Math.cpp Plan.cpp Queries.cpp Shifts.cpp
          Sycl.cpp Text.cpp Uses.cpp Variables.cpp VariableTypes.cpp
  USES migrate_mappings migrate_rewrite)
