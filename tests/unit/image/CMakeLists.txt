opencuda_unit_test(image SOURCES FatbinTest.cpp SelectionTest.cpp USES image)
