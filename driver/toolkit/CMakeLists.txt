opencuda_library(toolkit SOURCES LocalGpus.cpp SafePtx.cpp Toolkit.cpp
  USES arch_list support targets ${CMAKE_DL_LIBS})
target_link_libraries(toolkit PRIVATE cuda_headers)
