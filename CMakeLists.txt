cmake_minimum_required(VERSION 3.25)

# The OpenMP device ABI is private to one LLVM version, so everything comes from that one.
set(OPENCUDA_LLVM_ROOT /usr/lib/llvm-22 CACHE PATH "Where LLVM and Clang 22 are installed")
set(CMAKE_C_COMPILER ${OPENCUDA_LLVM_ROOT}/bin/clang CACHE FILEPATH "")
set(CMAKE_CXX_COMPILER ${OPENCUDA_LLVM_ROOT}/bin/clang++ CACHE FILEPATH "")
set(CMAKE_BUILD_TYPE Release CACHE STRING "")
set(CMAKE_CXX_FLAGS_RELEASE -O2 CACHE STRING "")

project(OpenCUDA VERSION 0.1.0 LANGUAGES C CXX)

option(OPENCUDA_TESTS "Build the tests and benchmarks" ON)

include(cmake/Dependencies.cmake)
include(cmake/Conventions.cmake)

add_subdirectory(base)
add_subdirectory(targets)
add_subdirectory(offload)
add_subdirectory(runtime)
add_subdirectory(driver)
add_subdirectory(tools)
add_subdirectory(packaging)

# All that is installed. `make` and `make install` build this, and the tests need no more of it.
opencuda_collect_targets(product_targets base targets offload runtime driver tools packaging)
add_custom_target(product DEPENDS ${product_targets})

if(OPENCUDA_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(benchmarks)
endif()

install(FILES README.md CHANGELOG.md LICENSE DESTINATION share/doc/opencuda)
install(DIRECTORY docs/ DESTINATION share/doc/opencuda/docs)
