// ctype.h in the C locale. glibc's macros read its tables, so these have the same layout.
#include <stdint.h>

namespace {

/// glibc's bits, as a little-endian host has them.
enum Class : uint16_t {
  Upper = 0x100,
  Lower = 0x200,
  Letter = 0x400,
  Digit = 0x800,
  HexDigit = 0x1000,
  Space = 0x2000,
  Printable = 0x4000,
  Visible = 0x8000,
  Blank = 0x1,
  Control = 0x2,
  Punctuation = 0x4,
  LetterOrDigit = 0x8,
};

constexpr bool isIn(int c, char first, char last) { return c >= first && c <= last; }

constexpr uint16_t classesOf(int c) {
  const bool isLetter = isIn(c, 'A', 'Z') || isIn(c, 'a', 'z');
  const bool isDigit = isIn(c, '0', '9');
  const bool isVisible = isIn(c, '!', '~');
  return isIn(c, 'A', 'Z') * Upper | isIn(c, 'a', 'z') * Lower | isLetter * Letter |
         isDigit * Digit | (isDigit || isIn(c, 'A', 'F') || isIn(c, 'a', 'f')) * HexDigit |
         (c == ' ' || isIn(c, '\t', '\r')) * Space | isIn(c, ' ', '~') * Printable |
         isVisible * Visible | (c == ' ' || c == '\t') * Blank |
         (isIn(c, 0, ' ' - 1) || c == 127) * Control |
         (isVisible && !isLetter && !isDigit) * Punctuation | (isLetter || isDigit) * LetterOrDigit;
}

constexpr int32_t upperCaseOf(int c) { return isIn(c, 'a', 'z') ? c - 'a' + 'A' : c; }
constexpr int32_t lowerCaseOf(int c) { return isIn(c, 'A', 'Z') ? c - 'A' + 'a' : c; }

/// Indexed from -128 to 255, for signed and unsigned characters alike.
template <auto entryFor> struct Table {
  static constexpr int below = 128;

  constexpr Table() {
    for (int c = -below; c < 256; ++c)
      entries[below + c] = entryFor(c);
  }

  static const void *const *address() {
    static constexpr Table table;
    static constexpr const void *zero = table.entries + below;
    return &zero;
  }

  decltype(entryFor(0)) entries[below + 256];
};

} // namespace

extern "C" {

const void *const *__ctype_b_loc() { return Table<classesOf>::address(); }
const void *const *__ctype_toupper_loc() { return Table<upperCaseOf>::address(); }
const void *const *__ctype_tolower_loc() { return Table<lowerCaseOf>::address(); }

int isalnum(int c) { return classesOf(c) & LetterOrDigit; }
int isalpha(int c) { return classesOf(c) & Letter; }
int isblank(int c) { return classesOf(c) & Blank; }
int iscntrl(int c) { return classesOf(c) & Control; }
int isdigit(int c) { return classesOf(c) & Digit; }
int isgraph(int c) { return classesOf(c) & Visible; }
int islower(int c) { return classesOf(c) & Lower; }
int isprint(int c) { return classesOf(c) & Printable; }
int ispunct(int c) { return classesOf(c) & Punctuation; }
int isspace(int c) { return classesOf(c) & Space; }
int isupper(int c) { return classesOf(c) & Upper; }
int isxdigit(int c) { return classesOf(c) & HexDigit; }
int tolower(int c) { return lowerCaseOf(c); }
int toupper(int c) { return upperCaseOf(c); }
}
