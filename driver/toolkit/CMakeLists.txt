opencuda_library(toolkit SOURCES DeviceChoice.cpp LocalGpus.cpp SafePtx.cpp Toolkit.cpp Tools.cpp
  USES arch_list loader_policy support targets ${CMAKE_DL_LIBS})
target_link_libraries(toolkit PRIVATE cuda_headers)
