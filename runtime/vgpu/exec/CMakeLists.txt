opencuda_library(vgpu_exec
  SOURCES
    Block.cpp Builtins.cpp Fiber.cpp Grid.cpp Heap.cpp KernelCode.cpp Launch.cpp Memory.cpp
    Module.cpp Printf.cpp RangeAllocator.cpp Signals.cpp Strands.cpp Synchronisation.cpp
    TieredCode.cpp WarpMemory.cpp WarpServices.cpp Workers.cpp
  USES vgpu_jit Threads::Threads)
