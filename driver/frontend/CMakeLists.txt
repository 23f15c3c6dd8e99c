opencuda_library(frontend
  SOURCES Compiler.cpp CudaVersionMark.cpp Dependencies.cpp HeaderCache.cpp IgnoredRegions.cpp
          LeadingHeaders.cpp MixedModels.cpp Parse.cpp PrecompiledHeaders.cpp Preprocess.cpp
  USES cache codegen lint_rules mend plan)
