foreach(part support toolkit options lint plan frontend diagnostics compile nvcc)
  add_subdirectory(${part})
endforeach()
