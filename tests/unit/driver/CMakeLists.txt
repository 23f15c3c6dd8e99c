opencuda_unit_test(driver SOURCES OptionsTest.cpp PlanTest.cpp USES compile)
