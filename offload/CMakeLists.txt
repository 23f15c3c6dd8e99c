add_subdirectory(cache)
add_subdirectory(image)
add_subdirectory(codegen)
add_subdirectory(embed)
