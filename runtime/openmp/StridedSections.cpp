#include "runtime/openmp/StridedSections.h"

#include "runtime/openmp/Construct.h"

#include <algorithm>
#include <charconv>
#include <functional>
#include <optional>

namespace opencuda::openmp {
namespace {

using Visitor = std::function<void(char *begin, std::int64_t bytes)>;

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

[[noreturn]] void refuse(const std::string &name, const char *advice) {
  fail("cannot update '" + name + "': Clang 22 does not describe such a section in full",
       {{advice}});
}

void visitPieces(char *begin, std::span<const Dimension> dimensions, std::uint64_t elementBytes,
                 const Visitor &visit) {
  if (dimensions.empty())
    return visit(begin, elementBytes);
  const Dimension &outer = dimensions.front();
  if (dimensions.size() == 1 && outer.strideBytes == elementBytes)
    return visit(begin, outer.count * elementBytes);
  for (std::uint64_t index = 0; index < outer.count; ++index)
    visitPieces(begin + index * outer.strideBytes, dimensions.subspan(1), elementBytes, visit);
}

void visitSection(const MapList &maps, size_t item, const Visitor &visit) {
  const std::string name = itemName(maps, item);
  const std::vector<std::string> texts = subscripts(name);
  if (texts.empty() || sectionColons(texts.front()) == 0 ||
      (maps.types[item] & MapList::memberBits))
    refuse(name, "point a local pointer at the array, and take the section of that");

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
      refuse(name, "give each outer dimension a lower bound of 0, or a plain number as its step");
  }
  visitPieces(begin, dimensions, elementBytes, visit);
}

bool isStrided(std::int64_t type) { return type & MapList::stridedFlag; }

} // namespace

void refuseLostSteps(const MapList &maps) {
  for (size_t item = 0; item < maps.count; ++item) {
    if (isStrided(maps.types[item]))
      continue;
    const std::string name = itemName(maps, item);
    for (const std::string &text : subscripts(name))
      if (sectionColons(text) == 2 && literalStep(text) != 1)
        refuse(name, "make the step a constant other than 1, or leave it out");
  }
}

bool hasStridedSection(const MapList &maps) {
  return std::any_of(maps.types, maps.types + maps.count, isStrided);
}

ContiguousItems::ContiguousItems(const MapList &maps) {
  for (size_t item = 0; item < maps.count; ++item) {
    if (isStrided(maps.types[item]))
      visitSection(maps, item,
                   [&](char *begin, std::int64_t bytes) { add(maps, item, begin, bytes); });
    else
      add(maps, item, maps.begins[item], maps.sizes[item]);
  }
}

void ContiguousItems::add(const MapList &maps, size_t item, void *begin, std::int64_t bytes) {
  bases_.push_back(maps.bases[item]);
  begins_.push_back(begin);
  sizes_.push_back(bytes);
  types_.push_back(maps.types[item] & ~MapList::stridedFlag);
  names_.push_back(maps.names ? maps.names[item] : nullptr);
  mappers_.push_back(maps.mappers ? maps.mappers[item] : nullptr);
}

MapList ContiguousItems::maps() {
  return {static_cast<std::uint32_t>(bases_.size()),
          bases_.data(),
          begins_.data(),
          sizes_.data(),
          types_.data(),
          names_.data(),
          mappers_.data()};
}

} // namespace opencuda::openmp
