# What `opencuda migrate` copies into its output, one folder for each target.
file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
list(FILTER files INCLUDE REGEX /)
foreach(file IN LISTS files)
  cmake_path(GET file PARENT_PATH folder)
  configure_file(${file} ${OPENCUDA_RUNTIME_DIR}/migrate/${file} COPYONLY)
  install(FILES ${file} DESTINATION ${OPENCUDA_RUNTIME_SUBDIR}/migrate/${folder})
endforeach()
