opencuda_library(image
  SOURCES Compression.cpp Cubin.cpp Fatbin.cpp Image.cpp Selection.cpp
  USES targets ${OPENCUDA_ZSTD_LIBRARY} ${OPENCUDA_LZ4_LIBRARY})
