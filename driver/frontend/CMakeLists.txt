opencuda_library(frontend
  SOURCES Compiler.cpp CudaVersionMark.cpp Dependencies.cpp HeaderCache.cpp IgnoredRegions.cpp
          LeadingHeaders.cpp MixedModels.cpp Parse.cpp PrecompiledHeaders.cpp TryPtx.cpp
  USES cache codegen lint_rules mend plan)

# The headers that only OpenMP's device pass sees.
foreach(header __opencuda_openmp.h cstdlib features.h)
  configure_file(include/${header} ${OPENCUDA_RUNTIME_DIR}/omp-include/${header} COPYONLY)
  install(FILES include/${header} DESTINATION ${OPENCUDA_RUNTIME_SUBDIR}/omp-include)
endforeach()
