opencuda_unit_test(inspect SOURCES InspectTest.cpp USES inspect test_kernels)
