opencuda_library(inspect
  SOURCES Contents.cpp Inspect.cpp JsonReport.cpp Kernels.cpp Requirement.cpp TextReport.cpp
  USES embed options)
