opencuda_unit_test(vgpu_exec
  SOURCES
    CallTest.cpp FaultTest.cpp FloatTest.cpp Harness.cpp IntegerTest.cpp MatrixTest.cpp
    MemoryTest.cpp SynchronisationTest.cpp
  USES vgpu_exec)
# The references run under each of the host's rounding modes.
target_compile_options(vgpu_exec_test PRIVATE -O0 -frounding-math -ffp-contract=off)
