// The parts of nvcc's language that Clang's own headers leave out.
#pragma once

// The driver finds these variables by their section.
#undef __managed__
#define __managed__ __attribute__((device, section(".opencuda.managed")))

// driver/mend/cuda/FunctionQualifiers.cpp applies these.
#undef __block_size__
#undef __cluster_dims__
#undef __inline_hint__
#undef __local_maxnreg__
#undef __maxnreg__
#define __OPENCUDA_QUALIFIER(name, ...)                                                            \
  __attribute__((annotate("opencuda:" name __VA_OPT__(, ) __VA_ARGS__)))
#define __OPENCUDA_ELEMENTS(...) __VA_ARGS__
#define __block_size__(block, ...)                                                                 \
  __OPENCUDA_QUALIFIER("__block_size__",                                                           \
                       __OPENCUDA_ELEMENTS block __VA_OPT__(, __OPENCUDA_ELEMENTS __VA_ARGS__))
#define __cluster_dims__(...) __OPENCUDA_QUALIFIER("__cluster_dims__", __VA_ARGS__)
#define __inline_hint__ __OPENCUDA_QUALIFIER("__inline_hint__", )
#define __local_maxnreg__(...) __OPENCUDA_QUALIFIER("__local_maxnreg__", __VA_ARGS__)
#define __maxnreg__(...) __OPENCUDA_QUALIFIER("__maxnreg__", __VA_ARGS__)

#undef __nv_pure__
#define __nv_pure__ __attribute__((__pure__))

#if __cplusplus >= 201103L
// min and max for host code. As templates they give way to any that the program declares, and to
// std::min and std::max.
namespace __opencuda {
template <bool, class> struct enable {};
template <class T> struct enable<true, T> {
  using type = T;
};
template <class A, class B>
using common =
    typename enable<(__is_arithmetic(A) || __is_enum(A)) && (__is_arithmetic(B) || __is_enum(B)),
                    decltype(+A() + +B())>::type;
} // namespace __opencuda

// As in fmin and fmax, a NaN loses.
template <class A, class B, class T = __opencuda::common<A, B>> inline T min(A a, B b) {
  return T(b) < T(a) || a != a ? T(b) : T(a);
}
template <class A, class B, class T = __opencuda::common<A, B>> inline T max(A a, B b) {
  return T(b) > T(a) || a != a ? T(b) : T(a);
}
#endif

// driver/mend/cuda/LambdaTraits.cpp answers these.
struct __opencuda_lambda_for_device;
struct __opencuda_lambda_for_device_with_result;
struct __opencuda_lambda_for_host_device;
#define __nv_is_extended_device_lambda_closure_type(...)                                           \
  __is_same(::__opencuda_lambda_for_device, __VA_ARGS__)
#define __nv_is_extended_host_device_lambda_closure_type(...)                                      \
  __is_same(::__opencuda_lambda_for_host_device, __VA_ARGS__)
#define __nv_is_extended_device_lambda_with_preserved_return_type(...)                             \
  __is_same(::__opencuda_lambda_for_device_with_result, __VA_ARGS__)
