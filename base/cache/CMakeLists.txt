opencuda_library(cache SOURCES Cache.cpp USES llvm)
