#ifndef _HIPSPARSE_H_
#define _HIPSPARSE_H_

#include <cusparse.h>
#include <hip/hip_runtime.h>

#endif
