foreach(part support toolkit options analysis plan frontend diagnostics compile nvcc)
  add_subdirectory(${part})
endforeach()
