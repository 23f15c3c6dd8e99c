// The scalars and vectors that textures and surfaces hold.
#pragma once

#include <opencuda/builtins/assembly_text.h>

namespace __opencuda {

template <class T, bool = __is_arithmetic(T)> struct ChannelOf {
  typedef T type;
};
template <class T> struct ChannelOf<T, false> {
  typedef decltype(T::x) type;
};

template <class T> struct Texel {
  typedef typename ChannelOf<T>::type Channel;
  static constexpr int channels = sizeof(T) / sizeof(Channel);
  static_assert(channels != 3 && sizeof(T) <= 16,
                "a texel has 1, 2 or 4 channels, and at most 16 bytes");
};

} // namespace __opencuda
