add_subdirectory(ptx)
add_subdirectory(jit)
add_subdirectory(exec)

# The API links only once the engine has definitions.
get_target_property(engine_type vgpu_exec TYPE)
if(NOT engine_type STREQUAL INTERFACE_LIBRARY)
  add_subdirectory(api)
endif()
