add_executable(generate-nestings Choose.cpp Gcc.cpp Generate.cpp Model.cpp Nesting.cpp Region.cpp
  Rules.cpp Spelling.cpp Types.cpp Write.cpp)
add_custom_target(nesting-sample ALL DEPENDS nestings.c nestings-cxx.cpp)

# add_sample(TEST FILE ARGUMENT...)
function(add_sample test file)
  set(sample ${CMAKE_CURRENT_BINARY_DIR}/${file})
  add_custom_command(OUTPUT ${sample}
    COMMAND generate-nestings ${ARGN} > ${sample}
    DEPENDS generate-nestings)
  add_test(NAME nesting/${test} COMMAND ${PROJECT_SOURCE_DIR}/tests/run-program.sh ${sample})
  set_tests_properties(nesting/${test} PROPERTIES TIMEOUT 600 ENVIRONMENT
    "OPENCUDA_BUILD=${PROJECT_BINARY_DIR};OPENCUDA_CACHE=${PROJECT_BINARY_DIR}/test-cache")
endfunction()

add_sample(sample nestings.c 10 8)
add_sample(sample-c++ nestings-cxx.cpp 10 6 --c++)
