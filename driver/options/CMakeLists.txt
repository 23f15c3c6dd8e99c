opencuda_library(arch_list SOURCES ArchList.cpp USES support image)
opencuda_library(options
  SOURCES CommandLine.cpp DeviceSettings.cpp Flags.cpp Invocation.cpp ResponseFiles.cpp
  USES arch_list clang)
