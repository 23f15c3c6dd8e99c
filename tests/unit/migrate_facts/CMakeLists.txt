opencuda_unit_test(migrate_facts SOURCES FactsTest.cpp USES migrate_analysis)
# The analysis finds lib/opencuda beside its program's folder.
set_target_properties(migrate_facts_test PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
set_tests_properties(unit/migrate_facts PROPERTIES
  ENVIRONMENT OPENCUDA_CACHE=${PROJECT_BINARY_DIR}/test-cache)
