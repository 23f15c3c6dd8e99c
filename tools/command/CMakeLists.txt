opencuda_library(command SOURCES DeviceChoice.cpp Subcommand.cpp Tools.cpp USES settings toolkit)
