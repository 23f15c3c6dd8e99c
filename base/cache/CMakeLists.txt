opencuda_library(cache SOURCES Folder.cpp USES llvm)
