opencuda_library(binary SOURCES Contents.cpp Kernels.cpp Libraries.cpp USES embed options)
