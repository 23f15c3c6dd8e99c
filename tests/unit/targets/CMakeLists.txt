opencuda_unit_test(targets SOURCES TargetsTest.cpp USES targets cuda_headers)
