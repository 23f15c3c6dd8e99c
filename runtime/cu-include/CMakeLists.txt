# The headers that only .cu files see.
foreach(header __clang_cuda_texture_intrinsics.h __opencuda_common.h __opencuda_language.h
    __opencuda_macros.h __opencuda_prelude.h omp.h)
  configure_file(${header} ${OPENCUDA_RUNTIME_DIR}/cu-include/${header} COPYONLY)
  install(FILES ${header} DESTINATION ${OPENCUDA_RUNTIME_SUBDIR}/cu-include)
endforeach()
