opencuda_unit_test(migrate_command SOURCES CompareTest.cpp USES migrate)
