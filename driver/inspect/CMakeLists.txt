if(NOT TARGET binary)
  add_subdirectory(../binary ../binary)
endif()
opencuda_library(inspect
  SOURCES Inspect.cpp JsonReport.cpp Requirement.cpp TextReport.cpp
  USES binary)
