opencuda_unit_test(vgpu_exec
  SOURCES
    CallTest.cpp EngineTest.cpp FaultTest.cpp FloatTest.cpp Harness.cpp IntegerTest.cpp
    MatrixTest.cpp MemoryTest.cpp RandomKernel.cpp SynchronisationTest.cpp
  USES vgpu_exec)
# The references run under each of the host's rounding modes.
target_compile_options(vgpu_exec_test PRIVATE -frounding-math -ffp-contract=off)
set_target_properties(vgpu_exec_test PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)

# Everything again on the per-thread engine, but for the tests that choose their engines.
add_test(NAME unit/vgpu_exec/per-thread COMMAND vgpu_exec_test --gtest_brief=1
  --gtest_filter=-Engines*:*Property*)
# The cache would answer with optimised code where quick code is to be tested.
set_tests_properties(unit/vgpu_exec PROPERTIES ENVIRONMENT "OPENCUDA_CACHE=off;OPENCUDA_ENGINE=vector")
set_tests_properties(unit/vgpu_exec/per-thread PROPERTIES ENVIRONMENT OPENCUDA_ENGINE=thread TIMEOUT 600)
