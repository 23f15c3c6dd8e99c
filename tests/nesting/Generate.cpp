// Writes a self-checking program of random target regions. A region depends only on its number and
// its language.
#include "tests/nesting/Choose.h"
#include "tests/nesting/Gcc.h"
#include "tests/nesting/Write.h"

#include <charconv>
#include <iostream>

using namespace opencuda::nesting;

namespace {

constexpr const char *usage = R"(usage: generate-nestings FIRST COUNT [OPTION...]
  --c++      write C++ rather than C
  --gcc      write for 'gcc -fopenmp', which runs regions in the host's memory,
             and leave out what it is known to get wrong
  --only=N   keep only the variable vN of each region that has one
)";

std::optional<unsigned> parseNumber(std::string_view text) {
  unsigned number = 0;
  auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

} // namespace

int main(int argc, char **argv) {
  Language language = Language::C;
  Memory memory = Memory::Separate;
  std::optional<unsigned> first = parseNumber(argc > 1 ? argv[1] : "");
  std::optional<unsigned> count = parseNumber(argc > 2 ? argv[2] : "");
  std::optional<unsigned> only;
  bool isUnderstood = first && count;
  for (int index = 3; index < argc; ++index) {
    std::string_view option = argv[index];
    if (option == "--c++") {
      language = Language::Cxx;
    } else if (option == "--gcc") {
      memory = Memory::Shared;
    } else {
      only = parseNumber(option.starts_with("--only=") ? option.substr(7) : "");
      isUnderstood &= only.has_value();
    }
  }
  if (!isUnderstood) {
    std::cerr << usage;
    return 2;
  }

  std::vector<Region> regions;
  for (unsigned offset = 0; offset < *count; ++offset) {
    Region region = chooseRegion(*first + offset, language);
    if (memory == Memory::Shared)
      avoidFaultsOfGcc(region);
    if (only)
      std::erase_if(region.variables, [&](const Variable &variable) {
        return variable.slot != static_cast<int>(*only);
      });
    if (!region.variables.empty())
      regions.push_back(region);
  }
  std::cout << "// Written by generate-nestings";
  for (int index = 1; index < argc; ++index)
    std::cout << " " << argv[index];
  std::cout << "\n";
  writeProgram(std::cout, regions, memory);
}
