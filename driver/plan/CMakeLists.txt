opencuda_library(plan
  SOURCES ClangLine.cpp CudaDialect.cpp DeviceJobs.cpp DeviceLink.cpp LinkInputs.cpp LinkJobs.cpp
          NvccMacros.cpp PassLines.cpp Plan.cpp SourceJobs.cpp
  USES options toolkit embed)
