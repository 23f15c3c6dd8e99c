// SYCL, and the little that a program from CUDA needs beside it.
#pragma once
#define OPENCUDA_SYCL 1

#include <sycl/sycl.hpp>

// A .cu file has these without asking.
#include <assert.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "sycl_kernels.h"
#include "sycl_memory.h"
#include "sycl_properties.h"
