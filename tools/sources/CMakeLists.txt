opencuda_library(sources SOURCES Project.cpp Units.cpp USES command nvcc)
