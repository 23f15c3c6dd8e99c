opencuda_unit_test(driver SOURCES NvccTest.cpp OptionsTest.cpp PlanTest.cpp SubcommandTest.cpp
  USES command compile nvcc_options)
