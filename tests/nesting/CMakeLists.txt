add_executable(generate-nestings Generate.cpp Nesting.cpp)

set(sample ${CMAKE_CURRENT_BINARY_DIR}/nestings.c)
add_custom_command(OUTPUT ${sample}
  COMMAND generate-nestings 0 16 > ${sample}
  DEPENDS generate-nestings)
add_custom_target(nesting-sample ALL DEPENDS ${sample})

add_test(NAME nesting/sample COMMAND ${PROJECT_SOURCE_DIR}/tests/run-program.sh ${sample})
set_tests_properties(nesting/sample PROPERTIES TIMEOUT 600 ENVIRONMENT
  "OPENCUDA_BUILD=${PROJECT_BINARY_DIR};OPENCUDA_CACHE=${PROJECT_BINARY_DIR}/test-cache")
