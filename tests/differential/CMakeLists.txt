add_executable(generate-cases Generate.cpp Grammar.cpp)

add_test(NAME differential/sample COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/compare.sh 0 30)
set_tests_properties(differential/sample PROPERTIES TIMEOUT 600 ENVIRONMENT
  "OPENCUDA_BUILD=${PROJECT_BINARY_DIR};OPENCUDA_CACHE=${PROJECT_BINARY_DIR}/test-cache;OPENCUDA_VERIFY_IR=1")
