// Joins pieces of assembly at compile time, for instructions with too many forms to write out.
#pragma once

namespace __opencuda {

constexpr char letterAt(size_t) { return 0; }
template <class... Rest> constexpr char letterAt(size_t index, const char *first, Rest... rest) {
  return index < __builtin_strlen(first) ? first[index]
                                         : letterAt(index - __builtin_strlen(first), rest...);
}

constexpr size_t lengthOf() { return 0; }
template <class... Rest> constexpr size_t lengthOf(const char *first, Rest... rest) {
  return __builtin_strlen(first) + lengthOf(rest...);
}

template <class, size_t... Indices> struct Letters {
  template <class... Pieces>
  constexpr Letters(Pieces... pieces)
      : letters{letterAt(Indices, pieces...)...}, length(lengthOf(pieces...)) {}
  constexpr const char *data() const { return letters; }
  constexpr size_t size() const { return length; }

  char letters[sizeof...(Indices)];
  size_t length;
};

/// What `asm` takes in parentheses, in place of a string literal.
template <size_t Capacity> using Text = __make_integer_seq<Letters, size_t, Capacity>;

/// The unsigned type, the PTX suffix and the kind of register for a value of so many bytes.
template <size_t Bytes> struct Sized;
#define __OPENCUDA_SIZED(Unsigned, width, letter)                                                  \
  template <> struct Sized<sizeof(Unsigned)> {                                                     \
    typedef Unsigned Bits;                                                                         \
    static constexpr const char *bits() { return width; }                                          \
    static constexpr Text<2> in() { return Text<2>(letter); }                                      \
    static constexpr Text<2> out() { return Text<2>("=" letter); }                                 \
  };
__OPENCUDA_SIZED(unsigned char, "8", "h")
__OPENCUDA_SIZED(unsigned short, "16", "h")
__OPENCUDA_SIZED(unsigned, "32", "r")
__OPENCUDA_SIZED(unsigned long long, "64", "l")
__OPENCUDA_SIZED(unsigned __int128, "128", "q")

} // namespace __opencuda
