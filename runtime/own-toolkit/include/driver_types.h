// The types and constants of the Runtime API.
#pragma once

#include <opencuda/runtime_attributes.h>
#include <opencuda/runtime_flags.h>
#include <opencuda/runtime_records.h>

// Helper headers, such as those of CUDA's samples, ask this whether cudaError_t exists.
#define __DRIVER_TYPES_H__
