add_subdirectory(${PROJECT_SOURCE_DIR}/tests/mock mock)

opencuda_unit_test(loader
  SOURCES AbiTest.cpp LoaderTest.cpp PolicyTest.cpp
  USES opencuda-loader loader_policy cuda_headers llvm ${CMAKE_DL_LIBS})
target_compile_definitions(loader_test PRIVATE MOCK_DRIVER="$<TARGET_FILE:mock_driver>")
target_link_options(loader_test PRIVATE LINKER:--as-needed)
add_dependencies(loader_test mock_driver)
