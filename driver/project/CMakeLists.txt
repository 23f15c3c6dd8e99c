opencuda_library(project SOURCES Project.cpp USES toolkit)
