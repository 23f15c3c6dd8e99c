opencuda_library(lint SOURCES Lint.cpp Passes.cpp Sarif.cpp Units.cpp USES analysis nvcc project)
