#include "tools/migrate/command/Compare.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <charconv>
#include <cmath>

namespace opencuda::migrate {
namespace {

using llvm::StringRef;

struct Number {
  StringRef text;
  double value = 0;
  bool isNoise = false;
};

struct Line {
  StringRef text;
  /// With a # for each number, and no blanks, which pad numbers to a width.
  std::string words;
  std::vector<Number> numbers;
};

Line readLine(StringRef text) {
  Line line{.text = text};
  for (StringRef rest = text; !rest.empty();) {
    double value = 0;
    const bool startsNumber = llvm::isDigit(rest.front()) || rest.front() == '-';
    const size_t length =
        startsNumber ? std::from_chars(rest.begin(), rest.end(), value).ptr - rest.begin() : 0;
    // A NaN's sign means nothing, and differs between devices.
    if (rest.starts_with("-nan") || llvm::isSpace(rest.front())) {
      rest = rest.drop_front();
    } else if (length > 0) {
      line.words += '#';
      line.numbers.push_back({rest.take_front(length), value});
      rest = rest.drop_front(length);
    } else {
      // Digits inside a word or a hexadecimal number are letters.
      const size_t end = std::max<size_t>(1, rest.take_while(llvm::isAlnum).size());
      line.words += rest.take_front(end);
      rest = rest.drop_front(end);
    }
  }
  return line;
}

std::vector<Line> readLines(StringRef output, const Leeway &leeway, bool anyOrder) {
  std::vector<Line> lines;
  for (const StringRef text : llvm::split(output.rtrim('\n'), '\n'))
    if (llvm::none_of(leeway.ignored, [&](const llvm::Regex &regex) { return regex.match(text); }))
      lines.push_back(readLine(text));
  if (anyOrder)
    llvm::sort(lines, [](const Line &left, const Line &right) {
      return left.text.compare_numeric(right.text) < 0;
    });
  return lines;
}

bool isReal(const Number &number) { return number.text.find_first_of(".eE") != StringRef::npos; }

bool agree(const Number &original, const Number &translated, double tolerance) {
  if (original.isNoise || original.text == translated.text)
    return true;
  const double scale = std::max({0.1, std::abs(original.value), std::abs(translated.value)});
  return (isReal(original) || isReal(translated)) && std::isfinite(scale) &&
         std::abs(original.value - translated.value) <= tolerance * scale;
}

bool agree(const Line &original, const Line &translated, double tolerance) {
  return original.words == translated.words &&
         std::ranges::equal(original.numbers, translated.numbers,
                            [&](const Number &left, const Number &right) {
                              return agree(left, right, tolerance);
                            });
}

size_t markNoise(std::vector<Line> &original, llvm::ArrayRef<Line> repeated, double tolerance) {
  size_t count = 0;
  for (auto [first, second] : llvm::zip(original, repeated))
    if (first.words == second.words)
      for (auto [number, again] : llvm::zip(first.numbers, second.numbers)) {
        number.isNoise = !agree(number, again, tolerance);
        count += number.isNoise;
      }
  return count;
}

std::string quote(llvm::ArrayRef<Line> lines, size_t index) {
  constexpr size_t longest = 200;
  return index < lines.size() ? "\"" + lines[index].text.take_front(longest).str() + "\""
                              : "nothing more";
}

} // namespace

Comparison compareOutputs(StringRef original, StringRef translated, const Leeway &leeway,
                          bool anyOrder, std::optional<StringRef> repeated) {
  std::vector<Line> expected = readLines(original, leeway, anyOrder);
  const std::vector<Line> actual = readLines(translated, leeway, anyOrder);
  const size_t noisy =
      repeated ? markNoise(expected, readLines(*repeated, leeway, anyOrder), leeway.tolerance) : 0;
  for (size_t index = 0; index < std::max(expected.size(), actual.size()); ++index)
    if (index >= std::min(expected.size(), actual.size()) ||
        !agree(expected[index], actual[index], leeway.tolerance))
      return {false, "the original printed " + quote(expected, index) +
                         " where the translation printed " + quote(actual, index)};

  std::vector<std::string> overlooked;
  if (anyOrder)
    overlooked.emplace_back("the order of the lines, since device threads print");
  if (noisy > 0)
    overlooked.push_back(
        llvm::formatv("{0} that the original changes from run to run",
                      noisy == 1 ? "a number" : std::to_string(noisy) + " numbers"));
  return {true, overlooked.empty() ? "" : "but for " + llvm::join(overlooked, ", and ")};
}

} // namespace opencuda::migrate
