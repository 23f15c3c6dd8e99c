#pragma once

#include <cuComplex.h>
#include <hip/hip_runtime.h>
