# The headers that only OpenMP's device pass sees.
foreach(header __clang_cuda_math.h __opencuda_openmp.h cstdlib features.h)
  configure_file(${header} ${OPENCUDA_RUNTIME_DIR}/omp-include/${header} COPYONLY)
  install(FILES ${header} DESTINATION ${OPENCUDA_RUNTIME_SUBDIR}/omp-include)
endforeach()
