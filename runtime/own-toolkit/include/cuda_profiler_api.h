// Programs include this by name; its contents are in cuda_runtime_api.h.
#pragma once

#include <cuda_runtime_api.h>
