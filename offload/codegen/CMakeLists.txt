opencuda_library(codegen
  SOURCES
    Backend.cpp CallerLines.cpp Codegen.cpp Link.cpp Math.cpp Passes.cpp Printf.cpp
    StridedLoops.cpp Undefined.cpp WideLoads.cpp
    openmp/Distribute.cpp openmp/LocalAtomics.cpp openmp/Locals.cpp openmp/Lowering.cpp openmp/Modes.cpp
    openmp/PointerUses.cpp openmp/RegionGraph.cpp openmp/Regions.cpp openmp/Sharing.cpp openmp/Tasks.cpp
    openmp/ThreadState.cpp
  USES image llvm)
add_dependencies(codegen openmp-device)
