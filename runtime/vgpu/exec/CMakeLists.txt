add_library(vgpu_exec INTERFACE)
target_link_libraries(vgpu_exec INTERFACE targets)
