opencuda_library(vgpu_exec
  SOURCES
    Block.cpp Builtins.cpp Fiber.cpp Grid.cpp Heap.cpp KernelCode.cpp Launch.cpp Memory.cpp
    Module.cpp Printf.cpp RangeAllocator.cpp Signals.cpp Synchronisation.cpp Workers.cpp
  USES vgpu_jit Threads::Threads)
