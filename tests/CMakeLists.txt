file(GLOB unit_lists CONFIGURE_DEPENDS unit/*/CMakeLists.txt)
foreach(list IN LISTS unit_lists)
  cmake_path(GET list PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

add_subdirectory(differential)
add_subdirectory(census/functions)
add_subdirectory(fuzz)
add_subdirectory(nesting)

# Behaviour tests are found by folder; docs/development.md describes both kinds.
set(environment
  OPENCUDA_BUILD=${PROJECT_BINARY_DIR}
  OPENCUDA_CACHE=${PROJECT_BINARY_DIR}/test-cache
  OPENCUDA_VERIFY_IR=1)

file(GLOB programs CONFIGURE_DEPENDS LIST_DIRECTORIES true
  RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} programs/*/*)
foreach(program IN LISTS programs)
  add_test(NAME ${program}
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run-program.sh ${CMAKE_CURRENT_SOURCE_DIR}/${program})
endforeach()

file(GLOB samples CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/samples/*.c*)
foreach(sample IN LISTS samples)
  add_test(NAME ${sample} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run-program.sh ${PROJECT_SOURCE_DIR}/${sample})
endforeach()

file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} cli/*/*.sh)
foreach(script IN LISTS scripts)
  add_test(NAME ${script} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/${script})
endforeach()

file(GLOB corpus CONFIGURE_DEPENDS LIST_DIRECTORIES true migrate/programs/*)
foreach(target hip opencl sycl rust)
  foreach(program IN LISTS corpus)
    cmake_path(GET program STEM name)
    add_test(NAME migrate/${target}/${name}
      COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/migrate/verify.sh ${target} ${program})
    list(APPEND migrations migrate/${target}/${name})
  endforeach()
endforeach()

set_tests_properties(${programs} ${samples} ${scripts} ${migrations}
  PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 600)

# Those whose tools are large, which `make test` leaves to `make test-full`.
set(full ${scripts} ${migrations})
list(FILTER full INCLUDE REGEX "^(migrate/(sycl|rust)|cli/migrate-full)/")
set_tests_properties(${full} PROPERTIES LABELS full)
