opencuda_library(nvcc_options SOURCES GnuFlags.cpp Options.cpp Translation.cpp Warnings.cpp
  USES options)
opencuda_library(nvcc
  SOURCES BuildTools.cpp HostCompiler.cpp HostLink.cpp Nvcc.cpp ToolkitView.cpp
  USES nvcc_options compile)
