#include "tests/nesting/Write.h"

#include "tests/nesting/Spelling.h"
#include "tests/nesting/Text.h"

#include <algorithm>
#include <ranges>

namespace opencuda::nesting {
namespace {

constexpr const char *prologue = R"(// flags: -O0 -w
// flags: -O2 -w
#include "on_device.h"

#include <stdint.h>

static volatile int opaqueOne = 1;
static unsigned firstRegion, currentRegion, failures;

static int starts(unsigned region) {
if (region < firstRegion)
  return 0;
printf("region %u\n", currentRegion = region);
fflush(stdout);
return 1;
}

__attribute__((noinline)) static void expect(const char *what, int index, int actual, int expected) {
if (actual == expected)
  return;
printf("region %u failed: %s [%d] is %d, not %d\n", currentRegion, what, index, actual, expected);
++failures;
}

__attribute__((noinline)) static unsigned checksum(const unsigned *values, int count) {
unsigned sum = 0;
for (int i = 0; i < count; ++i)
  sum = sum * 31 + values[i];
return sum;
}

static inline int isAligned(const void *address, int alignment) {
volatile uintptr_t number = (uintptr_t)address;
return number % alignment == 0;
}

)";

constexpr const char *objectCounter = R"(#pragma omp declare target
int liveObjects;
#pragma omp end declare target
static inline void countObjects(int change) { __atomic_fetch_add(&liveObjects, change, __ATOMIC_RELAXED); }
static int objectsOnDevice() {
int count;
#pragma omp target map(from : count)
count = liveObjects;
return count;
}
)";

bool hasType(const Region &region, const Type &type) {
  return std::ranges::count(region.variables, &type, &Variable::type);
}

const char *mapType(const Map &map) {
  return map.to && map.from ? "tofrom" : map.to ? "to" : map.from ? "from" : "alloc";
}

class RegionWriter {
public:
  RegionWriter(const Region &region, Memory memory) : region_(region), memory_(memory) {}

  /// Defines runN().
  std::string write() const {
    std::string globals, members, inCaller, locals;
    std::vector<std::string> parameters = {"int one"}, arguments = {"one"};
    for (const Variable &variable : region_.variables) {
      if (variable.home == Home::Region)
        continue;
      Declaration declaration = at(variable, host).declaration();
      globals += declaration.global;
      members += declaration.member;
      inCaller += declaration.inCaller;
      locals += declaration.local;
      if (!declaration.parameter.empty()) {
        parameters.push_back(declaration.parameter);
        arguments.push_back(declaration.argument);
      }
    }

    std::string name = concat("region", region_.number);
    std::string function =
        concat("(", commaList(parameters), ") {\n", locals, inLambda(hostCode()), "}\n");
    std::string callee = name + templateArguments(false);
    if (region_.isMemberFunction) {
      function = concat("struct ", name, " {\n", members, "void run", function, "};\n");
      inCaller += callee + " object;\n";
      callee = "object.run";
    } else {
      function = concat("static void ", name, function);
    }
    return concat(globals, orphanFunction(), templateHead(), function, "static void run",
                  region_.number, "(int one) {\n", inCaller,
                  countingObjects(concat(callee, "(", commaList(arguments), ");\n")), "}\n\n");
  }

private:
  Spelling at(const Variable &variable, int level) const { return {region_, variable, level}; }

  template <typename Part> std::string forVariables(Part part) const {
    std::string text;
    for (const Variable &variable : region_.variables)
      text += part(variable);
    return text;
  }

  std::string templateHead() const {
    std::vector<std::string> parameters;
    parameters.reserve(region_.variables.size());
    for (const Variable &variable : region_.variables)
      parameters.push_back(concat("typename T", variable.slot));
    return region_.isTemplate ? concat("template <", commaList(parameters), ">\n") : "";
  }

  std::string templateArguments(bool areDependent) const {
    std::vector<std::string> types;
    types.reserve(region_.variables.size());
    for (const Variable &variable : region_.variables)
      types.push_back(areDependent ? concat("T", variable.slot) : variable.type->name);
    return region_.isTemplate ? concat("<", commaList(types), ">") : "";
  }

  std::string inLambda(const std::string &code) const {
    if (region_.lambda == Lambda::None)
      return code;
    return concat(region_.lambda == Lambda::ByCopy ? "[=]" : "[&]",
                  region_.lambda == Lambda::Generic ? "(auto)" : "(int)", " mutable {\n", code,
                  "}(0);\n");
  }

  std::string countingObjects(const std::string &call) const {
    if (memory_ == Memory::Shared || !hasType(region_, allTypes().back()))
      return call;
    return concat("int objects = objectsOnDevice();\n", call,
                  "expect(\"objects left on the device\", 0, objectsOnDevice() - objects, 0);\n");
  }

  /// Row 0 of `seen` counts the runs of each iteration, and row N + 1 sums what it read of vN.
  std::string hostCode() const {
    int iterations = region_.iterationsInside(host);
    std::string code = directive(0) + (region_.isDeferred ? "#pragma omp taskwait\n" : "");
    for (const Variable &variable : region_.variables)
      if (variable.isDeviceAddress)
        code = concat("#pragma omp target data ", memory_ == Memory::Shared ? "map(one) " : "",
                      "use_device_", variable.isPointer ? "ptr(" : "addr(",
                      at(variable, host).name(), ")\n{\n", code, "}\n");
    std::string checks = concat("for (int i = 0; i < ", iterations,
                                "; ++i)\n  expect(\"runs of iteration\", i, seen[0][i], 1);\n");
    for (const Variable &variable : region_.variables | std::views::reverse) {
      Outcome outcome = *predict(region_, variable, memory_);
      if (variable.home != Home::Region)
        code = withData(variable, outcome, code);
      checks += concat("expect(\"checksum of reads of v", variable.slot, "\", 0, checksum(seen[",
                       variable.slot + 1, "], ", iterations, "), ", outcome.seen, "u);\n");
    }
    return concat("unsigned seen[", region_.variables.back().slot + 2, "][", iterations,
                  "] = {{0}};\n", code, checks);
  }

  std::string update(const Variable &variable, const char *direction, Motion motion) const {
    if (motion == Motion::None)
      return "";
    // GCC has no strides, and with one memory nothing moves.
    return concat("#pragma omp target update ", direction, "(",
                  at(variable, host).section(memory_ == Memory::Shared ? Motion::Section : motion),
                  ")\n");
  }

  /// The host changes a variable that is present, so that the two copies differ.
  std::string withData(const Variable &variable, const Outcome &outcome, std::string code) const {
    Spelling spelling = at(variable, host);
    code = concat(variable.isPresent() && !variable.isConstant ? spelling.assign("1") : "",
                  update(variable, "to", variable.updateTo), code,
                  update(variable, "from", variable.updateFrom),
                  spelling.check("after the region", outcome.afterRegion));
    const Map &map = variable.enclosingMap;
    std::string item = concat(" : ", spelling.section(), ")\n");
    if (variable.enclosure == Enclosure::TargetData)
      code = concat("#pragma omp target data map(", map.modifier, mapType(map), item, "{\n", code,
                    "}\n");
    if (variable.enclosure == Enclosure::EnterAndExit)
      code = concat("#pragma omp target enter data map(", map.modifier, map.to ? "to" : "alloc",
                    item, code, "#pragma omp target exit data map(",
                    map.from            ? "from"
                    : variable.salt % 2 ? "release"
                                        : "delete",
                    item);
    if (variable.enclosure != Enclosure::None)
      code += spelling.check("at the end", outcome.atEnd);
    return variable.hasInitialiser() ? code : spelling.assign("0") + code;
  }

  std::string mapClause(const Variable &variable) const {
    if (variable.isDeviceAddress)
      return concat(variable.isPointer ? " is_device_ptr(" : " has_device_addr(",
                    at(variable, host).name(), ")");
    if (!variable.map)
      return "";
    // GCC 12 lacks `present`.
    return concat(" map(", variable.map->always ? "always, " : "",
                  memory_ == Memory::Shared ? "" : variable.map->modifier, mapType(*variable.map),
                  " : ", at(variable, host).section(), ")");
  }

  std::string targetClauses() const {
    constexpr const char *defaultmaps[] = {"", " defaultmap(tofrom : scalar)",
                                           " defaultmap(to : aggregate)",
                                           " defaultmap(firstprivate : aggregate)"};
    return concat(" map(seen)", forVariables([&](const Variable &v) { return mapClause(v); }),
                  defaultmaps[static_cast<int>(region_.defaultmap)],
                  region_.isDeferred ? " nowait" : "");
  }

  static std::string counter(int level, size_t loop) { return concat("ijk"[loop], level); }

  /// Numbers the runs of a level's body in the order of a serial program.
  std::string iteration(int last) const {
    std::string text;
    for (int level = 0; level <= last; ++level) {
      const std::vector<Loop> &loops = region_.levels[level].loops;
      for (size_t loop = 0; loop < loops.size(); ++loop)
        text = text.empty()
                   ? counter(level, loop)
                   : concat("(", text, " * ", loops[loop].extent, " + ", counter(level, loop), ")");
    }
    return text.empty() ? "0" : text;
  }

  std::string directive(int level) const {
    const Level &here = region_.levels[level];
    std::string text = concat(
        "#pragma omp ", here.directive.name(), here.clauses, level == 0 ? targetClauses() : "",
        here.directive.has(Leaf::Taskloop) ? " shared(seen)" : "",
        forVariables([&](const Variable &v) { return at(v, level).sharingClause(); }), "\n");
    for (size_t loop = 0; loop < here.loops.size(); ++loop) {
      constexpr const char *firsts[] = {"0", "omp_get_team_num()", "omp_get_thread_num()"};
      constexpr const char *steps[] = {"1", "omp_get_num_teams()", "omp_get_num_threads()"};
      auto [sharedBy, extent] = here.loops[loop];
      std::string name = counter(level, loop);
      text += concat("for (int ", name, " = ", firsts[sharedBy], "; ", name, " < ", extent, "; ",
                     name, " += ", steps[sharedBy], ")\n");
    }
    return concat(text, "{\n", body(level), "}\n");
  }

  std::string innermostBody(int level) const {
    std::string uses = concat("seen[0][", iteration(level), "] += 1;\n"), prefixReads;
    std::vector<std::string> scanned;
    for (const Variable &variable : region_.variables) {
      Spelling spelling = at(variable, level);
      uses += spelling.wrapped(spelling.use(iteration(level), memory_));
      if (region_.scans(variable)) {
        scanned.push_back(spelling.section());
        prefixReads += spelling.observe(iteration(level));
      }
    }
    return scanned.empty() ? uses
                           : concat("{\n", uses, "}\n#pragma omp scan inclusive(",
                                    commaList(scanned), ")\n{\n", prefixReads, "}\n");
  }

  std::string body(int level) const {
    std::string before, after;
    for (const Variable &variable : region_.variables) {
      Spelling spelling = at(variable, level);
      if (variable.declaredAt == level)
        before += spelling.declaration().local;
      if (variable.owner == level && variable.isBroadcast)
        before += concat("#pragma omp single copyprivate(", spelling.name(), ")\n");
      if (variable.owner == level)
        before += spelling.assign(iteration(level) + " + 2");
      if (variable.owner == level && !region_.levels[level].isRedundant)
        after += spelling.observe(concat(iteration(level), " * ", region_.iterationsInside(level)));
    }
    int next = level + 1;
    return concat(before,
                  next == region_.depth()       ? innermostBody(level)
                  : next == region_.firstOrphan ? orphanCall()
                                                : directive(next),
                  after);
  }

  std::vector<std::string> outerCounters(const char *prefix) const {
    std::vector<std::string> counters;
    for (int level = 0; level < region_.firstOrphan; ++level)
      for (size_t loop = 0; loop < region_.levels[level].loops.size(); ++loop)
        counters.push_back(prefix + counter(level, loop));
    return counters;
  }

  std::string orphanCall() const {
    std::vector<std::string> arguments = outerCounters("");
    arguments.emplace_back("one, seen");
    for (const Variable &variable : region_.variables)
      if (region_.passes(variable))
        arguments.push_back(at(variable, region_.firstOrphan - 1).orphanArgument());
    return concat("orphan", region_.number, templateArguments(true), "(", commaList(arguments),
                  ");\n");
  }

  std::string orphanFunction() const {
    if (region_.firstOrphan == region_.depth())
      return "";
    std::vector<std::string> parameters = outerCounters("int ");
    parameters.push_back(concat("int one, unsigned (*seen)[", region_.iterationsInside(host), "]"));
    for (const Variable &variable : region_.variables)
      if (region_.passes(variable))
        parameters.push_back(at(variable, region_.firstOrphan).orphanParameter());
    return concat(templateHead(), "static void orphan", region_.number, "(", commaList(parameters),
                  ") {\n", directive(region_.firstOrphan), "}\n");
  }

  const Region &region_;
  Memory memory_;
};

/// Indents by the braces that end and start lines.
void writeIndented(std::ostream &out, const std::string &text) {
  std::istringstream lines(text);
  size_t depth = 0;
  for (std::string line; std::getline(lines, line);) {
    depth -= line.starts_with('}');
    out << std::string(line.empty() || line[0] == '#' ? 0 : 2 * depth, ' ') << line << "\n";
    depth += line.ends_with('{');
  }
}

} // namespace

void writeProgram(std::ostream &out, const std::vector<Region> &regions, Memory memory) {
  writeIndented(out, prologue);
  for (const Type &type : allTypes())
    if (std::ranges::any_of(regions, [&](const Region &region) { return hasType(region, type); })) {
      writeIndented(out, type.family == Family::Object ? objectCounter : "");
      out << type.definition() << "\n";
    }
  for (const Region &region : regions)
    writeIndented(out, RegionWriter(region, memory).write());

  out << "int main(int argc, char **argv) {\n"
      << (memory == Memory::Separate ? "  requireDevice();\n" : "")
      << "  firstRegion = argc > 1 ? strtoul(argv[1], NULL, 10) : 0;\n";
  for (const Region &region : regions)
    out << "  if (starts(" << region.number << "))\n    run" << region.number << "(opaqueOne);\n";
  out << "  puts(\"finished\");\n  return failures != 0;\n}\n";
}

} // namespace opencuda::nesting
