// Read before every .cu file: what nvcc declares without being asked.
#pragma once

#include <__clang_cuda_runtime_wrapper.h>

// Clang defines the device's operator new and delete in its wrapper of this header.
#include <new>
