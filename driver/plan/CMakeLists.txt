opencuda_library(plan
  SOURCES ClangLine.cpp DeviceJobs.cpp DeviceLink.cpp LinkJobs.cpp PassLines.cpp Plan.cpp SourceJobs.cpp
  USES options toolkit embed)
