# The headers that only .cu files see.
file(GLOB_RECURSE headers RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.h)
foreach(header ${headers})
  cmake_path(GET header PARENT_PATH folder)
  configure_file(${header} ${OPENCUDA_RUNTIME_DIR}/cu-include/${header} COPYONLY)
  install(FILES ${header} DESTINATION ${OPENCUDA_RUNTIME_SUBDIR}/cu-include/${folder})
endforeach()
