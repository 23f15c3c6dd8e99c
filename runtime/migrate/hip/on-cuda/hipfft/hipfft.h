#pragma once

#include <cufft.h>
#include <hip/hip_runtime.h>
