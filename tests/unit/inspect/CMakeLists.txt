opencuda_unit_test(inspect
  SOURCES GpusTest.cpp InspectTest.cpp
  USES inspect test_kernels)
