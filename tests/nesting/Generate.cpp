// generate-nestings FIRST COUNT [SEED] writes a self-checking C program: COUNT of all the cases,
// from place FIRST in an order that SEED shuffles. A case is one nesting, one type and one way of
// producing the result, which must equal that of a plain loop on the host.
#include "tests/nesting/Nesting.h"

#include <algorithm>
#include <iostream>
#include <random>

using namespace opencuda::nesting;
using enum Leaf;

namespace {

enum class Operation { Store, Atomic, Reduction, AtomicIntoTeamsReduction };

struct Type {
  const char *name;
  /// Small whole numbers, so that the order of a sum does not matter.
  const char *valueOfIndex;
};

constexpr Type types[] = {
    {"float", "(float)(index % 7 + 1)"},
    {"double", "(double)(index % 7 + 1)"},
    {"float _Complex", "__builtin_complex((float)(index % 7 + 1), (float)(index % 5 - 9))"},
    {"double _Complex", "__builtin_complex((double)(index % 7 + 1), (double)(index % 5 - 9))"},
};

/// By the number of loops. No extent is a multiple of a warp, and one exceeds a block.
const std::vector<int> extentsByDepth[] = {{}, {1031}, {7, 151}, {5, 131, 3}};

struct Case {
  Nesting nesting;
  Type type;
  Operation operation;
};

bool sharesAmongTeams(const Nesting &nesting) {
  return has(nesting, Distribute) || has(nesting, TeamsLoop);
}

bool sharesAmongThreads(const Nesting &nesting) {
  return has(nesting, For) || has(nesting, ParallelLoop);
}

/// A worksharing construct's reduction variable must be shared in the construct that it binds to.
/// So of a `teams` or `parallel` and the separate loop that binds to it, one has the clause;
/// and a `for` with no `parallel` has one thread, and needs none.
bool takesReduction(const Nesting &nesting, const Directive &directive) {
  if (directive.has(For) || directive.has(ParallelLoop))
    return has(nesting, Parallel);
  return directive.has(Teams) || directive.has(Simd) || directive.has(ThreadLoop) ||
         (directive.has(Parallel) && !sharesAmongThreads(nesting));
}

/// Whether `teams` can have a reduction that no construct inside it has.
bool hasTeamsApart(const Nesting &nesting) {
  return !has(nesting, TeamsLoop) && std::ranges::any_of(nesting, [](const Directive &directive) {
    return directive.has(Teams) && !directive.has(Parallel) && !directive.has(Simd);
  });
}

std::vector<Case> allCases() {
  std::vector<Case> cases;
  for (const Nesting &nesting : allNestings())
    for (const Type &type : types) {
      for (Operation operation : {Operation::Store, Operation::Atomic, Operation::Reduction})
        cases.push_back({nesting, type, operation});
      if (hasTeamsApart(nesting))
        cases.push_back({nesting, type, Operation::AtomicIntoTeamsReduction});
    }
  return cases;
}

std::string clausesFor(const Case &test, const Directive &directive) {
  std::string clauses;
  if (directive.has(Target))
    clauses += test.operation == Operation::Store ? " map(stored)" : " map(sum)";
  // Left to itself, a `teams` with no loop starts thousands of teams.
  if (directive.has(Teams) && !sharesAmongTeams(test.nesting))
    clauses += " num_teams(3)";
  if ((test.operation == Operation::Reduction && takesReduction(test.nesting, directive)) ||
      (test.operation == Operation::AtomicIntoTeamsReduction && directive.has(Teams)))
    clauses += " reduction(+ : sum)";
  return clauses;
}

/// Returns the number of iterations, and leaves `index` defined in an open block.
int writeLoops(std::ostream &out, const Case &test) {
  // Teams and threads that no construct shares the work among share it by their numbers.
  std::vector<std::pair<const char *, const char *>> byHand;
  if (has(test.nesting, Teams) && !sharesAmongTeams(test.nesting))
    byHand.emplace_back("omp_get_team_num()", "omp_get_num_teams()");
  if (has(test.nesting, Parallel) && !sharesAmongThreads(test.nesting))
    byHand.emplace_back("omp_get_thread_num()", "omp_get_num_threads()");
  const std::vector<int> &extents =
      extentsByDepth[std::ranges::count_if(test.nesting, &Directive::hasLoop) + byHand.size()];

  int depth = 0;
  int iterations = 1;
  std::string index = "0";
  auto openLoop = [&](const char *first, const char *step) {
    std::string counter(1, "ijk"[depth]);
    int extent = extents[depth++];
    out << "  for (int " << counter << " = " << first << "; " << counter << " < " << extent << "; "
        << counter << " += " << step << ")\n";
    index += " + " + std::to_string(iterations) + " * " + counter;
    iterations *= extent;
  };
  for (const Directive &directive : test.nesting) {
    out << "#pragma omp " << directive.name() << clausesFor(test, directive) << "\n";
    if (directive.hasLoop())
      openLoop("0", "1");
  }
  for (auto [first, step] : byHand)
    openLoop(first, step);
  out << "  {\n    int index = " << index << ";\n";
  return iterations;
}

void writeCase(std::ostream &out, const Case &test, size_t number) {
  const char *type = test.type.name;
  const char *value = test.type.valueOfIndex;
  bool stores = test.operation == Operation::Store;
  out << "static int case" << number << "(void) {\n  " << type
      << (stores ? " stored[2048] = {0};\n" : " sum = 3, expected = 3;\n");
  int iterations = writeLoops(out, test);
  if (!stores && test.operation != Operation::Reduction)
    out << "#pragma omp atomic\n";
  out << (stores ? "    stored[index] += " : "    sum += ") << value << ";\n  }\n";

  out << "  for (int index = 0; index < " << iterations << "; ++index)\n";
  if (stores)
    out << "    if (stored[index] != " << value << ")\n      return 0;\n  return 1;\n}\n\n";
  else
    out << "    expected += " << value << ";\n  return sum == expected;\n}\n\n";
}

void writeProgram(std::ostream &out, const std::vector<Case> &cases, size_t first, size_t end) {
  out << "// Generated: cases " << first << " to " << end - 1 << " of " << cases.size() << ", over "
      << allNestings().size() << " nestings.\n// flags: -O0\n// flags: -O3\n"
      << "#include \"on_device.h\"\n\n";
  for (size_t number = first; number < end; ++number)
    writeCase(out, cases[number], number);
  out << "int main(void) {\n  requireDevice();\n  int failures = 0;\n";
  for (size_t number = first; number < end; ++number)
    out << "  if (!case" << number << "())\n    ++failures, puts(\"case" << number
        << " failed\");\n";
  out << "  CHECK_EQ(failures, 0);\n}\n";
}

} // namespace

int main(int argc, char **argv) {
  std::vector<Case> cases = allCases();
  auto number = [&](int index) {
    return index < argc ? std::strtoul(argv[index], nullptr, 10) : 0;
  };
  size_t first = number(1);
  size_t end = std::min(first + number(2), cases.size());
  if (first >= end) {
    std::cerr << "usage: generate-nestings FIRST COUNT [SEED], with FIRST below " << cases.size()
              << "\n";
    return 2;
  }
  std::ranges::shuffle(cases, std::mt19937(number(3)));
  writeProgram(std::cout, cases, first, end);
}
