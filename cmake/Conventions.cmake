# How every target is compiled and where it lands. The build folder has the installed layout,
# so the driver finds its files by one relative path in both.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

set(OPENCUDA_RUNTIME_SUBDIR lib/opencuda)
set(OPENCUDA_RUNTIME_DIR ${PROJECT_BINARY_DIR}/${OPENCUDA_RUNTIME_SUBDIR})

include_directories(${PROJECT_SOURCE_DIR})
add_compile_options(-Wall -Wextra -Werror -Wno-missing-designated-field-initializers)
# Programs too, so that they can use the same precompiled headers as libraries.
add_compile_options(-fPIC)
add_link_options(-fuse-ld=lld)

include(cmake/PrecompiledHeaders.cmake)

# opencuda_library(NAME SOURCES ... [USES ...]): one part of the product, linked statically.
function(opencuda_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES")
  add_library(${name} STATIC ${arg_SOURCES})
  target_link_libraries(${name} PUBLIC ${arg_USES})
  opencuda_precompile_for(${name})
endfunction()

# opencuda_runtime_library(NAME SOURCES ... [USES ...]): libNAME.so.1, which users' programs load.
function(opencuda_runtime_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES")
  add_library(${name} SHARED ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ${arg_USES})
  opencuda_precompile_for(${name})
  target_link_options(${name} PRIVATE LINKER:--no-undefined LINKER:--as-needed)
  set_target_properties(${name} PROPERTIES
    SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY ${OPENCUDA_RUNTIME_DIR} INSTALL_RPATH $ORIGIN)
  install(TARGETS ${name} LIBRARY DESTINATION ${OPENCUDA_RUNTIME_SUBDIR})
endfunction()

# opencuda_unit_test(NAME SOURCES ... [USES ...]): one GoogleTest program, one CTest test.
function(opencuda_unit_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES")
  add_executable(${name}_test ${arg_SOURCES})
  target_link_libraries(${name}_test PRIVATE ${arg_USES} GTest::gmock GTest::gtest_main)
  target_compile_options(${name}_test PRIVATE -O0)
  opencuda_precompile_for(${name}_test)
  add_test(NAME unit/${name} COMMAND ${name}_test --gtest_brief=1)
  set_tests_properties(unit/${name} PROPERTIES TIMEOUT 600)
endfunction()

# opencuda_collect_targets(VARIABLE FOLDER...): every target of these folders and of those below.
function(opencuda_collect_targets variable)
  set(found "")
  foreach(folder IN LISTS ARGN)
    get_directory_property(own DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
    get_directory_property(subfolders DIRECTORY ${folder} SUBDIRECTORIES)
    opencuda_collect_targets(below ${subfolders})
    list(APPEND found ${own} ${below})
  endforeach()
  set(${variable} ${found} PARENT_SCOPE)
endfunction()
