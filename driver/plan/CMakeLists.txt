opencuda_library(plan
  SOURCES ClangLine.cpp CudaDialect.cpp DeviceJobs.cpp DeviceLink.cpp HostFlags.cpp
          LinkInputs.cpp LinkJobs.cpp NvccMacros.cpp PassLines.cpp Plan.cpp Preprocessing.cpp
          SourceJobs.cpp
  USES options toolkit embed)
