// cuRAND's header would find the other in its own folder, and so pass ours by.
#pragma once

#include <curand_mtgp32_kernel.h>

#include_next <curand_kernel.h>
