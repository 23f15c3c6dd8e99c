// The parts of nvcc's language that Clang's own headers leave out.
#pragma once

// The driver finds these variables by their section.
#undef __managed__
#define __managed__ __attribute__((device, section(".opencuda.managed")))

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

#ifdef __CUDACC_EXTENDED_LAMBDA__
// To Clang every lambda is an ordinary one.
#define __nv_is_extended_device_lambda_closure_type(...) false
#define __nv_is_extended_host_device_lambda_closure_type(...) false
#define __nv_is_extended_device_lambda_with_preserved_return_type(...) false
#endif
