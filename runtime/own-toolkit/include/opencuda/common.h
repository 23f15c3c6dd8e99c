// What the Runtime API and the Driver API share.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct CUuuid_st {
  char bytes[16];
} CUuuid, cudaUUID_t;

#ifdef __cplusplus
#define __OPENCUDA_DEFAULT(value) = value
#else
#define __OPENCUDA_DEFAULT(value)
#endif
