add_subdirectory(ptx)
add_subdirectory(jit)
add_subdirectory(exec)
add_subdirectory(api)
