opencuda_library(units SOURCES Units.cpp USES nvcc project)
