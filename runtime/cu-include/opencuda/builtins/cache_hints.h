// Loads and stores that choose a cache. Each is carried out where it is written, as with nvcc.
#pragma once

// A value travels as one or two words of `bits` bits, in registers of kind `holder`.
#define __OPENCUDA_LOAD_ONE(name, hint, T, Word, bits, holder)                                     \
  __OPENCUDA_BUILTIN T name(const T *address) {                                                    \
    Word word;                                                                                     \
    [[clang::noconvergent]] __asm__ volatile(                                                      \
        "ld.global." hint bits " %0, [%1];" : "=" holder(word) : "l"(address) : "memory");         \
    return __builtin_bit_cast(T, word);                                                            \
  }
#define __OPENCUDA_STORE_ONE(name, hint, T, Word, bits, holder)                                    \
  __OPENCUDA_BUILTIN void name(T *address, T value) {                                              \
    [[clang::noconvergent]] __asm__ volatile("st.global." hint bits " [%0], %1;" : : "l"(address), \
                                             holder(__builtin_bit_cast(Word, value)) : "memory");  \
  }
#define __OPENCUDA_LOAD_TWO(name, hint, T)                                                         \
  __OPENCUDA_BUILTIN T name(const T *address) {                                                    \
    longlong2 words;                                                                               \
    [[clang::noconvergent]] __asm__ volatile("ld.global." hint                                     \
                                             ".v2.b64 {%0, %1}, [%2];" : "=l"(words.x),            \
                                             "=l"(words.y) : "l"(address) : "memory");             \
    return __builtin_bit_cast(T, words);                                                           \
  }
#define __OPENCUDA_STORE_TWO(name, hint, T)                                                        \
  __OPENCUDA_BUILTIN void name(T *address, T value) {                                              \
    const longlong2 words = __builtin_bit_cast(longlong2, value);                                  \
    [[clang::noconvergent]] __asm__ volatile("st.global." hint                                     \
                                             ".v2.b64 [%0], {%1, %2};" : : "l"(address),           \
                                             "l"(words.x), "l"(words.y) : "memory");               \
  }

// clang-format off
#define __OPENCUDA_FOR_EACH_TYPE(ONE, TWO, name, hint)                                             \
  ONE(name, hint, char, char, ".b8", "h")                                                          \
  ONE(name, hint, signed char, char, ".b8", "h")                                                   \
  ONE(name, hint, unsigned char, char, ".b8", "h")                                                 \
  ONE(name, hint, short, short, ".b16", "h")                                                       \
  ONE(name, hint, unsigned short, short, ".b16", "h")                                              \
  ONE(name, hint, char2, short, ".b16", "h")                                                       \
  ONE(name, hint, uchar2, short, ".b16", "h")                                                      \
  ONE(name, hint, int, int, ".b32", "r")                                                           \
  ONE(name, hint, unsigned, int, ".b32", "r")                                                      \
  ONE(name, hint, char4, int, ".b32", "r")                                                         \
  ONE(name, hint, uchar4, int, ".b32", "r")                                                        \
  ONE(name, hint, short2, int, ".b32", "r")                                                        \
  ONE(name, hint, ushort2, int, ".b32", "r")                                                       \
  ONE(name, hint, float, float, ".f32", "f")                                                       \
  ONE(name, hint, long, long, ".b64", "l")                                                         \
  ONE(name, hint, unsigned long, long, ".b64", "l")                                                \
  ONE(name, hint, long long, long, ".b64", "l")                                                    \
  ONE(name, hint, unsigned long long, long, ".b64", "l")                                           \
  ONE(name, hint, short4, long, ".b64", "l")                                                       \
  ONE(name, hint, ushort4, long, ".b64", "l")                                                      \
  ONE(name, hint, int2, long, ".b64", "l")                                                         \
  ONE(name, hint, uint2, long, ".b64", "l")                                                        \
  ONE(name, hint, float2, long, ".b64", "l")                                                       \
  ONE(name, hint, double, double, ".f64", "d")                                                     \
  TWO(name, hint, int4) TWO(name, hint, uint4) TWO(name, hint, float4)                             \
  TWO(name, hint, longlong2) TWO(name, hint, ulonglong2) TWO(name, hint, double2)
// clang-format on

#define __OPENCUDA_LOADS(name, hint)                                                               \
  __OPENCUDA_FOR_EACH_TYPE(__OPENCUDA_LOAD_ONE, __OPENCUDA_LOAD_TWO, name, hint)
#define __OPENCUDA_STORES(name, hint)                                                              \
  __OPENCUDA_FOR_EACH_TYPE(__OPENCUDA_STORE_ONE, __OPENCUDA_STORE_TWO, name, hint)

__OPENCUDA_LOADS(__ldg, "nc")
__OPENCUDA_LOADS(__ldca, "ca")
__OPENCUDA_LOADS(__ldcg, "cg")
__OPENCUDA_LOADS(__ldcs, "cs")
__OPENCUDA_LOADS(__ldcv, "cv")
__OPENCUDA_LOADS(__ldlu, "lu")
__OPENCUDA_STORES(__stcg, "cg")
__OPENCUDA_STORES(__stcs, "cs")
__OPENCUDA_STORES(__stwb, "wb")
__OPENCUDA_STORES(__stwt, "wt")
