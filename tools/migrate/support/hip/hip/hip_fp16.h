// AMD's header, after two functions that HIP 5.2 expects of the compiler and Clang no longer has.
#pragma once

#include <hip/hip_runtime.h>

#if __CLANG_HIP_RUNTIME_WRAPPER_INCLUDED__ && __clang_major__ >= 17 && HIP_VERSION < 50300000
#define __llvm_amdgcn_rcp_f16(x) (_Float16(1) / (x))
#define __llvm_amdgcn_rcp_2f16(x) (_Float16(1) / static_cast<__half2_raw>(x).data)
#endif

#include_next <hip/hip_fp16.h>
