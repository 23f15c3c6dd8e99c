opencuda_library(image
  SOURCES Cubin.cpp Fatbin.cpp Image.cpp Selection.cpp
  USES targets ${OPENCUDA_ZSTD_LIBRARY})
