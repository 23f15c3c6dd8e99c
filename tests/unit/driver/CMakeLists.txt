opencuda_unit_test(driver SOURCES NvccTest.cpp OptionsTest.cpp PlanTest.cpp
  USES compile nvcc_options)
