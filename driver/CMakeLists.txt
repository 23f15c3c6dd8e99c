foreach(part support toolkit options lint plan mend frontend diagnostics compile nvcc)
  add_subdirectory(${part})
endforeach()
