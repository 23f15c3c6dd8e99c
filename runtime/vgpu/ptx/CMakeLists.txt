add_library(vgpu_ptx INTERFACE)
