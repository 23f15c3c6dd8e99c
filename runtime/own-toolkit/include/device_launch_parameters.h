// Programs include this for threadIdx and its kin, which every CUDA source has already.
#pragma once

#include <vector_types.h>
