opencuda_library(frontend
  SOURCES Compiler.cpp CudaVersionMark.cpp Dependencies.cpp HeaderCache.cpp LeadingHeaders.cpp
          LostValues.cpp MixedModels.cpp Parse.cpp PrecompiledHeaders.cpp
  USES cache codegen lint_rules mend plan)
