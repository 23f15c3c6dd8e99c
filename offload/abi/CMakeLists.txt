opencuda_library(settings SOURCES Settings.cpp USES image)
