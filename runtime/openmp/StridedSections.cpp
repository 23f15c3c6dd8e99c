#include "runtime/openmp/StridedSections.h"

#include "runtime/openmp/Construct.h"

#include <algorithm>
#include <charconv>
#include <optional>

namespace opencuda::openmp {
namespace {

/// What is between each pair of brackets in "s.p[1:n:2][3]". None if anything follows one.
std::vector<std::string> subscripts(std::string_view text) {
  std::vector<std::string> found;
  int depth = 0;
  for (const char letter : text) {
    depth -= letter == ']';
    if (depth > 0)
      found.back() += letter;
    else if (letter == '[')
      found.emplace_back();
    else if (letter != ']' && !found.empty())
      return {};
    depth += letter == '[';
  }
  return found;
}

/// Leaves out those of `?:` and of C++ names. A section with no length is undercounted.
std::ptrdiff_t sectionColons(std::string subscript) {
  for (size_t at = subscript.find("::"); at != subscript.npos; at = subscript.find("::"))
    subscript.erase(at, 2);
  return std::ranges::count(subscript, ':') - std::ranges::count(subscript, '?');
}

std::optional<std::uint64_t> literalStep(std::string_view subscript) {
  if (subscript.find('?') != subscript.npos)
    return std::nullopt;
  if (std::ranges::count(subscript, ':') < 2)
    return 1;
  subscript.remove_prefix(subscript.rfind(':') + 1);
  std::uint64_t step = 0;
  const bool isNumber =
      std::from_chars(subscript.begin(), subscript.end(), step).ptr == subscript.end();
  return isNumber && step > 0 ? std::optional(step) : std::nullopt;
}

[[noreturn]] void refuse(const std::string &name) {
  fail("cannot update '" + name + "': the program does not describe this section in full",
       {{"compile it again with this release of OpenCUDA"}});
}

} // namespace

Section stridedSection(const MapList &maps, size_t item) {
  const std::string name = itemName(maps, item);
  const std::vector<std::string> texts = subscripts(name);
  if (texts.empty() || sectionColons(texts.front()) == 0 ||
      (maps.types[item] & MapList::memberBits))
    refuse(name);

  // One more dimension follows, which stands for a single element.
  const std::span dimensions(static_cast<const Dimension *>(maps.begins[item]), texts.size());
  const std::uint64_t elementBytes = dimensions.data()[texts.size()].strideBytes;
  char *begin = static_cast<char *>(maps.bases[item]);
  for (size_t axis = 0; axis < dimensions.size(); ++axis) {
    const Dimension &dimension = dimensions[axis];
    if (axis + 1 == dimensions.size())
      begin += dimension.lowerBound * elementBytes;
    else if (const auto step = literalStep(texts[axis]))
      begin += dimension.lowerBound * (dimension.strideBytes / *step);
    else if (dimension.lowerBound != 0)
      refuse(name);
  }
  return {begin, elementBytes, {dimensions.begin(), dimensions.end()}};
}

void refuseLostStep(const MapList &maps, size_t item) {
  const std::string name = itemName(maps, item);
  for (const std::string &text : subscripts(name))
    if (sectionColons(text) == 2 && literalStep(text) != 1)
      refuse(name);
}

} // namespace opencuda::openmp
