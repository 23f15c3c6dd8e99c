add_library(vgpu_jit INTERFACE)
