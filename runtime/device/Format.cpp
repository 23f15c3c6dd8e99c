#include "runtime/device/Format.h"

#include "runtime/device/Decimal.h"

namespace opencuda::device {
namespace {

/// One conversion's flags, width, precision and length.
struct Layout {
  bool isLeftAligned = false;
  bool padsWithZeros = false;
  bool isAlternative = false;
  char positiveSign = 0;
  int width = 0;
  /// Negative if there is none.
  int precision = -1;
  /// Of an integer argument, and 16 for `L`.
  unsigned bytes = 4;
  char conversion = 0;

  bool isUpperCase() const { return conversion < 'a'; }
  char lowerCase() const { return char(conversion | ' '); }
  char cased(char letter) const { return isUpperCase() ? char(letter & ~' ') : letter; }
  char hexDigit(unsigned value) const {
    return value < 10 ? char('0' + value) : cased(char('a' + value - 10));
  }
};

/// mantissa * 2^exponent
struct Binary {
  bool isNegative;
  bool isFinite;
  /// For one that is not finite, zero means infinity.
  uint64_t mantissa;
  int exponent;
  /// How many of the mantissa's bits %a puts after the point.
  int fractionBits;
};

/// The host's 80-bit format.
struct alignas(16) LongDouble {
  uint64_t mantissa;
  uint16_t signAndExponent;
};

Binary unpack(uint64_t bits) {
  const int biased = int(bits >> 52 & 0x7ff);
  const bool isFinite = biased != 0x7ff;
  const uint64_t hiddenBit = uint64_t{isFinite && biased != 0} << 52;
  return {bits >> 63 != 0, isFinite, (bits << 12 >> 12) | hiddenBit, max(biased, 1) - 1075, 52};
}

Binary unpack(LongDouble number) {
  const int biased = number.signAndExponent & 0x7fff;
  const bool isFinite = biased != 0x7fff;
  return {number.signAndExponent >> 15 != 0, isFinite, number.mantissa << (isFinite ? 0 : 1),
          max(biased, 1) - 16446, 60};
}

unsigned digitsOf(uint64_t value, unsigned base) {
  unsigned count = 0;
  for (; value > 0; value /= base)
    ++count;
  return count;
}

/// Most of it stays out of line, as ptxas takes long over the many copies that inlining makes.
class Formatter {
public:
  Formatter(char *text, size_t capacity, const char *pattern, const void *arguments)
      : text_(text), capacity_(capacity), rest_(pattern),
        arguments_(static_cast<const char *>(arguments)) {}

  int run() {
    while (const char next = *rest_++)
      if (next != '%')
        put(next);
      else if (!convert(takeLayout()))
        return -1;
    if (capacity_ > 0)
      text_[min(length_, capacity_ - 1)] = '\0';
    return length_ > INT32_MAX ? -1 : int(length_);
  }

private:
  template <typename T> T nextArgument() {
    const auto address = reinterpret_cast<uintptr_t>(arguments_);
    arguments_ += alignUp(address, alignof(T)) - address + sizeof(T);
    return reinterpret_cast<const T *>(arguments_)[-1];
  }

  [[gnu::noinline]] void put(char character, int64_t count = 1) {
#pragma nounroll
    for (; count > 0; --count, ++length_)
      if (length_ < capacity_)
        text_[length_] = character;
  }

  bool take(char wanted) {
    const bool isNext = *rest_ == wanted;
    rest_ += isNext;
    return isNext;
  }

  int takeNumber() {
    if (take('*'))
      return nextArgument<int>();
    int number = 0;
    while (*rest_ >= '0' && *rest_ <= '9')
      number = number * 10 + (*rest_++ - '0');
    return number;
  }

  Layout takeLayout() {
    Layout layout;
    for (;;)
      if (take('-'))
        layout.isLeftAligned = true;
      else if (take('0'))
        layout.padsWithZeros = true;
      else if (take('#'))
        layout.isAlternative = true;
      else if (take('+'))
        layout.positiveSign = '+';
      else if (take(' '))
        layout.positiveSign = max(layout.positiveSign, ' ');
      else if (!take('\''))
        break;
    const int width = takeNumber();
    layout.isLeftAligned |= width < 0;
    layout.width = max(width, -width);
    if (take('.'))
      layout.precision = takeNumber();
    for (;;)
      if (take('h'))
        layout.bytes /= 2;
      else if (take('L'))
        layout.bytes = 16;
      else if (take('l') || take('z') || take('t') || take('j') || take('q'))
        layout.bytes = 8;
      else
        break;
    layout.conversion = *rest_;
    rest_ += *rest_ != '\0';
    return layout;
  }

  /// Writes what comes before a body of `bodyLength`, and returns the spaces that are to follow it.
  [[gnu::noinline]] int64_t open(const Layout &layout, int64_t bodyLength, char sign = 0,
                                 char baseLetter = 0) {
    const int64_t padding = layout.width - bodyLength - (sign ? 1 : 0) - (baseLetter ? 2 : 0);
    if (!layout.isLeftAligned && !layout.padsWithZeros)
      put(' ', padding);
    put(sign, sign != 0);
    put('0', baseLetter != 0);
    put(baseLetter, baseLetter != 0);
    if (!layout.isLeftAligned && layout.padsWithZeros)
      put('0', padding);
    return layout.isLeftAligned ? padding : 0;
  }

  [[gnu::noinline]] void putDigits(const Layout &layout, uint64_t value, unsigned base,
                                   int64_t count) {
    const size_t start = length_;
    put('0', count);
    for (size_t end = length_; end > start && value > 0; value /= base)
      if (--end < capacity_)
        text_[end] = layout.hexDigit(value % base);
  }

  /// A wide character takes `step` bytes. In the C locale its first is all of it.
  [[gnu::noinline]] void putText(Layout layout, const char *text, size_t limit, unsigned step = 1,
                                 char sign = 0) {
    size_t length = 0;
    while (length < limit && text[length * step])
      ++length;
    layout.padsWithZeros = false;
    const int64_t after = open(layout, int64_t(length), sign);
#pragma nounroll
    for (size_t i = 0; i < length; ++i)
      put(text[i * step]);
    put(' ', after);
  }

  void putInteger(Layout layout, uint64_t magnitude, char sign) {
    const unsigned base = layout.conversion == 'o' ? 8 : layout.lowerCase() == 'x' ? 16 : 10;
    const int needed = int(digitsOf(magnitude, base)) + (base == 8 && layout.isAlternative);
    const int digits = max(needed, layout.precision < 0 ? 1 : layout.precision);
    const bool showsBase = base == 16 && layout.isAlternative && magnitude != 0;
    layout.padsWithZeros &= layout.precision < 0;
    const int64_t after = open(layout, digits, sign, showsBase ? layout.conversion : '\0');
    putDigits(layout, magnitude, base, digits);
    put(' ', after);
  }

  void convertInteger(const Layout &layout, bool isSigned) {
    const unsigned unusedBits = 64 - 8 * min(layout.bytes, 8U);
    const uint64_t top = (layout.bytes > 4 ? nextArgument<uint64_t>() : nextArgument<uint32_t>())
                         << unusedBits;
    const bool isNegative = isSigned && top >> 63 != 0;
    const char otherSign = isSigned ? layout.positiveSign : '\0';
    putInteger(layout, (isNegative ? -top : top) >> unusedBits, isNegative ? '-' : otherSign);
  }

  void convertPointer(Layout layout) {
    const auto address = nextArgument<uint64_t>();
    if (address == 0)
      return putText(layout, "(nil)", SIZE_MAX);
    layout.conversion = 'x';
    layout.isAlternative = true;
    putInteger(layout, address, layout.positiveSign);
  }

  void putExponent(const Layout &layout, char letter, int exponent, unsigned digits) {
    put(layout.cased(letter));
    put(exponent < 0 ? '-' : '+');
    putDigits(layout, max(exponent, -exponent), 10, digits);
  }

  void putHexadecimal(const Layout &layout, Binary number, char sign) {
    uint64_t mantissa = number.mantissa;
    int exponent = mantissa == 0 ? 0 : number.exponent + number.fractionBits;
    int digits = number.fractionBits / 4;
    if (layout.precision < 0) {
      for (; digits > 0 && mantissa % 16 == 0; --digits)
        mantissa /= 16;
    } else if (layout.precision < digits) {
      const int dropped = 4 * (digits - layout.precision);
      const uint64_t rest = mantissa << (64 - dropped);
      mantissa >>= dropped;
      mantissa += (rest | (mantissa & 1)) > uint64_t{1} << 63;
      digits = layout.precision;
      if (mantissa >> 4 * digits > 15)
        mantissa /= 16, exponent += 4;
    }
    const int64_t shown = max(digits, layout.precision);
    const bool hasPoint = shown > 0 || layout.isAlternative;
    const unsigned exponentDigits = max(digitsOf(max(exponent, -exponent), 10), 1U);
    const int64_t after =
        open(layout, 3 + hasPoint + shown + exponentDigits, sign, layout.cased('x'));
    putDigits(layout, mantissa >> 4 * digits, 16, 1);
    put('.', hasPoint);
    putDigits(layout, mantissa, 16, digits);
    put('0', shown - digits);
    putExponent(layout, 'p', exponent, exponentDigits);
    put(' ', after);
  }

  void putDecimal(const Layout &layout, Decimal number, char sign) {
    const bool isGeneral = layout.lowerCase() == 'g';
    bool hasExponent = layout.lowerCase() != 'f';
    int64_t fraction = layout.precision < 0 ? 6 : layout.precision;
    if (isGeneral && fraction > 0)
      --fraction;
    number.roundAt((hasExponent ? number.leadingPlace() : 0) - fraction);
    const int leading = number.leadingPlace();
    if (isGeneral && leading >= -4 && leading <= fraction) {
      hasExponent = false;
      fraction -= leading;
    }
    const int units = hasExponent ? leading : 0;
    if (isGeneral && !layout.isAlternative)
      while (fraction > 0 && number.digit(units - fraction) == 0)
        --fraction;

    const int first = max(leading, units);
    const bool hasPoint = fraction > 0 || layout.isAlternative;
    const unsigned exponentDigits = max(digitsOf(max(leading, -leading), 10), 2U);
    const int64_t after = open(
        layout, first - units + 1 + hasPoint + fraction + (hasExponent ? 2 + exponentDigits : 0),
        sign);
#pragma nounroll
    for (int64_t place = first; place >= units - fraction; --place) {
      put(char('0' + number.digit(place)));
      put('.', hasPoint && place == units);
    }
    if (hasExponent)
      putExponent(layout, 'e', leading, exponentDigits);
    put(' ', after);
  }

  bool convertFloat(const Layout &layout) {
    const Binary number =
        layout.bytes == 16 ? unpack(nextArgument<LongDouble>()) : unpack(nextArgument<uint64_t>());
    const char sign = number.isNegative ? '-' : layout.positiveSign;
    if (!number.isFinite) {
      const char *names = layout.isUpperCase() ? "INFNAN" : "infnan";
      putText(layout, names + (number.mantissa == 0 ? 0 : 3), 3, 1, sign);
      return true;
    }
    if (layout.lowerCase() == 'a') {
      putHexadecimal(layout, number, sign);
      return true;
    }
    // The stack is small, so the thousands of digits of an extreme long double go on the heap.
    constexpr int limbsOfDouble = Decimal::limbsFor(-1074);
    uint32_t onStack[limbsOfDouble];
    const int exponent = number.mantissa == 0 ? 0 : number.exponent;
    const int limbs = Decimal::limbsFor(exponent);
    auto *storage = limbs <= limbsOfDouble
                        ? onStack
                        : static_cast<uint32_t *>(malloc(limbs * sizeof(uint32_t)));
    if (!storage)
      return false;
    putDecimal(layout, Decimal(number.mantissa, exponent, storage), sign);
    if (storage != onStack)
      free(storage);
    return true;
  }

  /// False if it is not a conversion of C's, or if the heap is exhausted.
  bool convert(Layout layout) {
    switch (layout.conversion) {
    case '%':
      put('%');
      return true;
    case 'c': {
      layout.padsWithZeros = false;
      const int64_t after = open(layout, 1);
      put(char(nextArgument<int>()));
      put(' ', after);
      return true;
    }
    case 's': {
      const auto *text = nextArgument<const char *>();
      putText(layout, text ? text : "(null)", layout.precision < 0 ? SIZE_MAX : layout.precision,
              text && layout.bytes == 8 ? sizeof(wchar_t) : 1);
      return true;
    }
    case 'n':
      __builtin_memcpy(nextArgument<void *>(), &length_, min(layout.bytes, 8U));
      return true;
    case 'p':
      convertPointer(layout);
      return true;
    case 'd':
    case 'i':
    case 'o':
    case 'u':
    case 'x':
    case 'X':
      convertInteger(layout, layout.conversion == 'd' || layout.conversion == 'i');
      return true;
    default:
      const char letter = layout.lowerCase();
      return (letter == 'a' || (letter >= 'e' && letter <= 'g')) && convertFloat(layout);
    }
  }

  char *text_;
  size_t capacity_;
  size_t length_ = 0;
  const char *rest_;
  const char *arguments_;
};

} // namespace

[[gnu::noinline]] int format(char *text, size_t capacity, const char *pattern,
                             const void *arguments) {
  return Formatter(text, capacity, pattern, arguments).run();
}

} // namespace opencuda::device
