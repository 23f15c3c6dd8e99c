opencuda_library(frontend
  SOURCES Compiler.cpp CudaDialect.cpp Dependencies.cpp DeviceVariables.cpp HeaderCache.cpp
          LeadingHeaders.cpp LostValues.cpp MixedModels.cpp Parse.cpp PrecompiledHeaders.cpp
          SpacedLaunches.cpp
  USES cache plan lint_rules)
