// Conversions and arithmetic in each rounding mode, which are one instruction each.
#include "runtime/own-toolkit/math/Math.h"

namespace opencuda::math {

// CUDA calls the modes rn, rz, ru and rd; PTX has rp and rm for the last two.
#define IN_EACH_MODE(DEFINE) DEFINE(rn, rn) DEFINE(rz, rz) DEFINE(ru, rp) DEFINE(rd, rm)

#define CONVERSION(From, To, name, instruction)                                                    \
  MATH(To, name)(From x) { return __nvvm_##instruction(x); }
#define BOTH_WAYS(Integer, name, code, cuda, ptx)                                                  \
  CONVERSION(float, Integer, float2##name##_##cuda, f2##code##_##ptx)                              \
  CONVERSION(double, Integer, double2##name##_##cuda, d2##code##_##ptx)                            \
  CONVERSION(Integer, float, name##2float_##cuda, code##2f_##ptx)                                  \
  CONVERSION(Integer, double, name##2double_##cuda, code##2d_##ptx)
#define CONVERSIONS(cuda, ptx)                                                                     \
  BOTH_WAYS(int32_t, int, i, cuda, ptx)                                                            \
  BOTH_WAYS(uint32_t, uint, ui, cuda, ptx)                                                         \
  BOTH_WAYS(int64_t, ll, ll, cuda, ptx)                                                            \
  BOTH_WAYS(uint64_t, ull, ull, cuda, ptx)                                                         \
  CONVERSION(double, float, double2float_##cuda, d2f_##ptx)
IN_EACH_MODE(CONVERSIONS)

#define SINGLE(instruction, ...)                                                                   \
  (flushesDenormals() ? __nvvm_##instruction##_ftz_f(__VA_ARGS__)                                  \
                      : __nvvm_##instruction##_f(__VA_ARGS__))
#define UNARY(name, instruction)                                                                   \
  MATH(float, f##name)(float x) { return SINGLE(instruction, x); }                                 \
  MATH(double, d##name)(double x) { return __nvvm_##instruction##_d(x); }
#define BINARY(name, instruction, second)                                                          \
  MATH(float, f##name)(float x, float y) { return SINGLE(instruction, x, second); }                \
  MATH(double, d##name)(double x, double y) { return __nvvm_##instruction##_d(x, second); }
#define ARITHMETIC(cuda, ptx)                                                                      \
  UNARY(rcp_##cuda, rcp_##ptx)                                                                     \
  UNARY(sqrt_##cuda, sqrt_##ptx)                                                                   \
  BINARY(add_##cuda, add_##ptx, y)                                                                 \
  BINARY(sub_##cuda, add_##ptx, -y)                                                                \
  BINARY(mul_##cuda, mul_##ptx, y)                                                                 \
  BINARY(div_##cuda, div_##ptx, y)                                                                 \
  MATH(float, fmaf_##cuda)(float x, float y, float z) { return SINGLE(fma_##ptx, x, y, z); }       \
  MATH(float, fmaf_ieee_##cuda)(float x, float y, float z) {                                       \
    return __nvvm_fma_##ptx##_f(x, y, z);                                                          \
  }                                                                                                \
  MATH(double, fma_##cuda)(double x, double y, double z) { return __nvvm_fma_##ptx##_d(x, y, z); }
IN_EACH_MODE(ARITHMETIC)

MATH(float, saturatef)(float x) { return SINGLE(saturate, x); }
MATH(float, rsqrtf)(float x) { return SINGLE(rsqrt_approx, x); }

#define SAME_BITS(From, To, name)                                                                  \
  MATH(To, name)(From x) { return __builtin_bit_cast(To, x); }
SAME_BITS(float, int32_t, float_as_int)
SAME_BITS(float, uint32_t, float_as_uint)
SAME_BITS(int32_t, float, int_as_float)
SAME_BITS(uint32_t, float, uint_as_float)
SAME_BITS(double, int64_t, double_as_longlong)
SAME_BITS(int64_t, double, longlong_as_double)

MATH(uint32_t, double2hiint)(double x) { return bits(x) >> 32; }
MATH(uint32_t, double2loint)(double x) { return bits(x); }
MATH(double, hiloint2double)(uint32_t high, uint32_t low) {
  return fromBits(uint64_t{high} << 32 | low);
}

} // namespace opencuda::math
