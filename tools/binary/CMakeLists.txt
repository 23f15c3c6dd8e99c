opencuda_library(binary
  SOURCES Contents.cpp DeviceSections.cpp Entry.cpp Kernels.cpp Libraries.cpp Names.cpp Wheel.cpp
  USES embed options ${OPENCUDA_ZIP_LIBRARY})
