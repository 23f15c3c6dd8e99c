opencuda_library(deploy
  SOURCES Bundle.cpp BundleContents.cpp Devices.cpp Doctor.cpp DynamicSection.cpp Machine.cpp
    Occupancy.cpp Topology.cpp
  USES binary command ${CMAKE_DL_LIBS})
