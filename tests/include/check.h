// Assertions for the self-checking programs, in C, C++ and CUDA host code.
#pragma once

#include <stdio.h>
#include <stdlib.h>

static inline void checkThat(int holds, const char *condition, const char *file, int line) {
  if (holds)
    return;
  fprintf(stderr, "%s:%d: failed: %s\n", file, line, condition);
  exit(1);
}

static inline void checkEqual(long long actual, long long expected, const char *what,
                              const char *file, int line) {
  if (actual == expected)
    return;
  fprintf(stderr, "%s:%d: %s is %lld, expected %lld\n", file, line, what, actual, expected);
  exit(1);
}

static inline void checkNear(double actual, double expected, double tolerance, const char *what,
                             const char *file, int line) {
  if (actual - expected <= tolerance && expected - actual <= tolerance)
    return;
  fprintf(stderr, "%s:%d: %s is %.17g, expected %.17g\n", file, line, what, actual, expected);
  exit(1);
}

#define CHECK(...) checkThat(!!(__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)
#define CHECK_EQ(actual, expected)                                                                 \
  checkEqual((long long)(actual), (long long)(expected), #actual, __FILE__, __LINE__)
#define CHECK_NEAR(actual, expected, tolerance)                                                    \
  checkNear((actual), (expected), (tolerance), #actual, __FILE__, __LINE__)
#define CHECK_CUDA(...) checkEqual((__VA_ARGS__), 0, #__VA_ARGS__, __FILE__, __LINE__)
