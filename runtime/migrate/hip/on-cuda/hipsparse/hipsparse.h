#pragma once

#include <cusparse.h>
#include <hip/hip_runtime.h>
