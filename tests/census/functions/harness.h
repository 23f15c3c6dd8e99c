// What every probe is built with. It includes nothing, as that is part of what is tested.
#pragma once

// Only the device's pass gets this unasked.
#ifndef __CUDA_ARCH__
extern "C" int printf(const char *format, ...);
#endif

typedef unsigned long long Word;

struct __half;
struct __half2;
struct __nv_bfloat16;
struct __nv_bfloat162;

/// The letter that tells the census how to compare a result.
template <class T> struct Kind {
  static const char letter = 'r';
};
#define KIND(T, value)                                                                             \
  template <> struct Kind<T> {                                                                     \
    static const char letter = value;                                                              \
  };
KIND(float, 'f')
KIND(float2, 'f')
KIND(float4, 'f')
KIND(double, 'd')
KIND(double2, 'd')
KIND(__half, 'h')
KIND(__half2, 'h')
KIND(__nv_bfloat16, 'b')
KIND(__nv_bfloat162, 'b')
KIND(int, 's')
KIND(long, 'l')
KIND(long long, 's')

#define MEMBER __host__ __device__ __forceinline__

/// One set of inputs, in one thread.
struct Case {
  const Word *inputs;
  Word *output;
  Word *cells;
  /// Shared by the warp.
  Word *matrix;
  /// Textures and then surfaces, by geometry.
  const Word *images;

  template <class T> MEMBER T in(int index) const {
    Word words[(sizeof(T) + 7) / 8];
    for (unsigned i = 0; i < sizeof words / 8; ++i)
      words[i] = inputs[2 * index + i % 2];
    T value;
    memcpy((void *)&value, words, sizeof value);
    return value;
  }

  /// Global memory of the thread's own.
  template <class T> MEMBER T *cell(int index, const T &value) const {
    T *place = (T *)(cells + 8 * index);
    *place = value;
    return place;
  }

  template <class T> MEMBER void out(T value) {
    Word words[(sizeof(T) + 7) / 8] = {};
    memcpy(words, (const void *)&value, sizeof value);
    *output++ = sizeof value << 8 | Kind<T>::letter;
    for (unsigned i = 0; i < sizeof words / 8; ++i)
      *output++ = words[i];
  }
};

struct Launch {
  const Word *inputs;
  Word *outputs, *cells, *matrices;
  const Word *images;

  /// Round 0 reads its inputs from memory.
  MEMBER Case start(unsigned thread, unsigned round, const Word *constants) const {
    const unsigned row = 256 * round + thread;
    const Case made = {round ? constants : inputs + 16 * thread, outputs + 32 * row,
                       cells + 64 * row, matrices + 4096 * (thread / 32), images};
    return made;
  }
};

/// Two words, which only an atomic on 16 bytes can move at once.
struct __align__(16) Wide {
  Word low, high;
};
