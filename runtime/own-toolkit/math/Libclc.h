// The double-precision functions that we take from libclc, under their OpenCL names.
#pragma once

namespace opencuda::math::clc {

#define FROM_LIBCLC(length, name) double name(double) asm("_Z" #length #name "d");
FROM_LIBCLC(3, erf)
FROM_LIBCLC(3, exp)
FROM_LIBCLC(3, log)
FROM_LIBCLC(4, acos)
FROM_LIBCLC(4, asin)
FROM_LIBCLC(4, atan)
FROM_LIBCLC(4, cbrt)
FROM_LIBCLC(4, cosh)
FROM_LIBCLC(4, erfc)
FROM_LIBCLC(4, exp2)
FROM_LIBCLC(4, log2)
FROM_LIBCLC(4, sinh)
FROM_LIBCLC(4, tanh)
FROM_LIBCLC(5, acosh)
FROM_LIBCLC(5, asinh)
FROM_LIBCLC(5, atanh)
FROM_LIBCLC(5, exp10)
FROM_LIBCLC(5, expm1)
FROM_LIBCLC(5, log10)
FROM_LIBCLC(5, log1p)
FROM_LIBCLC(6, lgamma)

double atan2(double, double) asm("_Z5atan2dd");
double pow(double, double) asm("_Z3powdd");

} // namespace opencuda::math::clc
