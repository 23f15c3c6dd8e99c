foreach(part support mappings rewrite analysis hip sycl opencl rust command)
  add_subdirectory(${part})
endforeach()
