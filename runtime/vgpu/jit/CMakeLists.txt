opencuda_library(vgpu_jit
  SOURCES
    CodeCache.cpp Compiler.cpp Emitter.cpp Fusion.cpp ModuleLayout.cpp
    host/Collectives.cpp host/FloatMath.cpp host/Matrix.cpp host/Texture.cpp
    instructions/Asynchronous.cpp
    instructions/Atomic.cpp instructions/Bits.cpp instructions/Compare.cpp
    instructions/Control.cpp instructions/Convert.cpp instructions/Definition.cpp
    instructions/Float.cpp instructions/Integer.cpp instructions/Matrix.cpp
    instructions/Memory.cpp
    instructions/Microscaling.cpp instructions/Special.cpp instructions/Texture.cpp
    instructions/Video.cpp instructions/Warp.cpp
    thread/Control.cpp thread/Function.cpp thread/Kernel.cpp thread/Memory.cpp
    thread/StridedLoops.cpp
    warp/Control.cpp warp/Flatten.cpp warp/LaneMachine.cpp warp/Meetings.cpp warp/Memory.cpp
    warp/Order.cpp warp/Patterns.cpp warp/Shapes.cpp warp/Values.cpp
  USES cache vgpu_ptx llvm)
