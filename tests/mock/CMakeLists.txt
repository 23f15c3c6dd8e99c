# libcuda.so.1 in the build folder's tests/mock, for LD_LIBRARY_PATH. It is never installed.
add_library(mock_driver SHARED Devices.cpp Execution.cpp Modules.cpp)
target_link_libraries(mock_driver PRIVATE cuda_headers)
set_target_properties(mock_driver PROPERTIES
  OUTPUT_NAME cuda SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/mock)
