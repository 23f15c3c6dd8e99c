opencuda_library(nvcc_options SOURCES Options.cpp Translation.cpp USES options)
opencuda_library(nvcc SOURCES Nvcc.cpp ToolkitView.cpp USES nvcc_options compile)
