add_subdirectory(image)
add_subdirectory(abi)
add_subdirectory(codegen)
add_subdirectory(embed)
