#include "tools/migrate/hip/Names.h"

#include "tools/migrate/mappings/Mappings.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace opencuda::migrate::hip {
namespace {

using llvm::ArrayRef;
using llvm::StringRef;

void forEachName(ArrayRef<NameGroup> groups,
                 llvm::function_ref<void(const std::string &, const Counterpart &)> visit) {
  for (const NameGroup &group : groups) {
    llvm::SmallVector<StringRef> words;
    llvm::SplitString(group.words, words);
    for (const StringRef word : words) {
      const auto [cudaEnd, hipEnd] = word.split('=');
      visit((group.cudaStart + cudaEnd).str(),
            {(group.hipStart + (hipEnd.empty() ? cudaEnd : hipEnd)).str(), group.caveat});
    }
  }
}

StringRef caveatOf(const Conversion &conversion) {
  using enum MathFunction::Operands;
  const bool isDirected = conversion.rounding != Conversion::Rounding::Bits &&
                          conversion.rounding != Conversion::Rounding::Nearest;
  return isDirected && (conversion.to == Float || conversion.to == Double) ? mayRoundToNearest : "";
}

std::vector<std::string> vectorNames() {
  std::vector<std::string> names;
  for (const StringRef element : {"char", "uchar", "short", "ushort", "int", "uint", "long",
                                  "ulong", "longlong", "ulonglong", "float", "double"})
    for (const int length : {1, 2, 3, 4})
      for (const StringRef start : {"", "make_"})
        names.push_back((start + element + llvm::Twine(length)).str());
  return names;
}

} // namespace

const Library *libraryOf(StringRef nameOrHeader) {
  const StringRef family = familyOf(nameOrHeader);
  const Library *found =
      llvm::find_if(libraries(), [&](const Library &each) { return each.family == family; });
  return found == libraries().end() ? nullptr : found;
}

const std::map<std::string, Counterpart, std::less<>> &counterparts() {
  static const auto all = [] {
    std::map<std::string, Counterpart, std::less<>> result;
    const auto add = [&](const std::string &cuda, const Counterpart &hip) {
      result.emplace(cuda, hip);
    };
    // A second name, such as cudaError, comes before the rule that would spell it like the rest.
    forEachName(otherNames(), add);
    forEachName(runtimeNames(), add);
    for (const Library &library : libraries())
      forEachName(library.names, add);
    for (const MathFunction &function : mathFunctions())
      add(function.cuda, {function.cuda, {}});
    for (const Conversion &conversion : conversions())
      add(conversion.cuda, {conversion.cuda, caveatOf(conversion)});
    for (const std::string &name : vectorNames())
      add(name, {name, {}});
    return result;
  }();
  return all;
}

const Counterpart *findCounterpart(StringRef cuda) {
  const auto found = counterparts().find(std::string_view(cuda));
  return found == counterparts().end() ? nullptr : &found->second;
}

bool isVectorType(StringRef name) {
  return counterparts().contains(("make_" + name).str()) && llvm::isDigit(name.back());
}

std::string definitionsOnCuda(ArrayRef<NameGroup> groups) {
  std::map<std::string, std::string> cudaNames;
  forEachName(groups, [&](const std::string &cuda, const Counterpart &hip) {
    cudaNames.emplace(hip.name, cuda);
  });
  std::string text;
  for (const auto &[hip, cuda] : cudaNames)
    text += (llvm::Twine("#define ") + hip + " " + cuda + "\n").str();
  return text;
}

} // namespace opencuda::migrate::hip
