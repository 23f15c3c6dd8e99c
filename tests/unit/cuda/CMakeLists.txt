# The virtual GPU is linked as well, for the tests that mix in Driver API calls.
opencuda_unit_test(cuda
  SOURCES ArraysTest.cpp GraphsTest.cpp DevicesTest.cpp KernelsTest.cpp
    MemoryTest.cpp StreamsTest.cpp
  USES opencuda-cudart opencuda-vgpu image cuda_headers)
