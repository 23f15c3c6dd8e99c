cmake_minimum_required(VERSION 3.25)
project(Shapes LANGUAGES CXX CUDA)
find_package(CUDAToolkit REQUIRED)
set(CMAKE_CUDA_SEPARABLE_COMPILATION ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

add_library(scale STATIC scale.cu)

add_library(plugin SHARED plugin.cu)
target_link_libraries(plugin PRIVATE scale)

add_executable(app main.cpp kernel.cu)
target_link_libraries(app PRIVATE plugin scale CUDA::cudart)
install(TARGETS app plugin)
