add_subdirectory(image)
add_subdirectory(codegen)
add_subdirectory(embed)
