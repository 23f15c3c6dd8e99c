// Writes a CUDA program of random cases, which print what they compute. A case depends only on its
// number and on the rules.
#include "tests/differential/Grammar.h"

#include <fstream>
#include <iostream>
#include <span>

int main(int argc, char **argv) try {
  if (argc < 4)
    throw std::runtime_error("usage: generate-cases FIRST COUNT RULES...");
  opencuda::differential::Grammar grammar;
  for (const char *path : std::span(argv + 3, argv + argc)) {
    std::ifstream file(path);
    if (!file)
      throw std::runtime_error(std::string("cannot read ") + path);
    grammar.read(file);
  }

  const unsigned long first = std::stoul(argv[1]), end = first + std::stoul(argv[2]);
  std::cout << "#include \"cases.cuh\"\n";
  for (unsigned long number = first; number < end; ++number) {
    std::mt19937 random(number);
    std::cout << "\nnamespace case" << number << " {\n"
              << grammar.expand("case", random) << "\n}\n";
  }
  std::cout << "\nint main() {\n";
  for (unsigned long number = first; number < end; ++number)
    std::cout << "  runCase(" << number << ", case" << number << "::run);\n";
  std::cout << "}\n";
} catch (const std::exception &problem) {
  std::cerr << problem.what() << "\n";
  return 2;
}
