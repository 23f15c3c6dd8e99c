opencuda_library(image
  SOURCES Fatbin.cpp Image.cpp Selection.cpp
  USES targets ${OPENCUDA_ZSTD_LIBRARY})
