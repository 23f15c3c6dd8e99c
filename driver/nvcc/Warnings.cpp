#include "driver/nvcc/Warnings.h"

#include "driver/options/NvccWarnings.h"

#include <llvm/ADT/StringExtras.h>

namespace opencuda::nvcc {
namespace {

using llvm::StringRef;

constexpr StringRef unusedGroups =
    "unused-function no-unneeded-internal-declaration unused-label unused-local-typedef "
    "unused-value no-unevaluated-expression unused-variable no-unused-const-variable";
constexpr StringRef extraGroups =
    "deprecated-copy ignored-qualifiers missing-field-initializers sign-compare unused-parameter";

/// A set may have several rows.
constexpr std::pair<StringRef, StringRef> gnuSets[] = {
    {"all", "bool-operation no-bitwise-instead-of-logical char-subscripts comment dangling-else "
            "delete-non-virtual-dtor format no-format-security infinite-recursion "
            "int-in-bool-context logical-not-parentheses logical-op-parentheses "
            "misleading-indentation pessimizing-move reorder-ctor sizeof-array-argument "
            "sizeof-pointer-div sizeof-pointer-memaccess switch uninitialized "
            "no-sometimes-uninitialized no-uninitialized-const-reference "
            "no-uninitialized-const-pointer"},
    {"all", unusedGroups},
    {"unused", unusedGroups},
    {"extra", extraGroups},
    {"", extraGroups},
    {"conversion", "conversion no-sign-conversion no-string-conversion"},
    {"deprecated", "deprecated-declarations"},
    {"extra-semi", "extra-semi no-c++98-compat-extra-semi"},
    // g++ ignores the first. A build adds the others when it sees that the host compiler is Clang.
    {"unreachable-code", ""},
    {"unreachable-code-break", ""},
    {"unreachable-code-return", ""},
};

/// g++ knows attributes that Clang does not. None may go unnoticed, or fail a build that nvcc
/// passes.
constexpr StringRef neverErrors = "unknown-attributes ignored-attributes openmp-target";

void addGroups(std::vector<std::string> &flags, StringRef prefix, StringRef groups) {
  for (const StringRef group : llvm::split(groups, ' '))
    if (!group.empty())
      flags.push_back(((group.starts_with("no-") ? "-W" : prefix) + group).str());
}

} // namespace

void setSeverity(Request &request, StringRef numberOrName, Severity severity) {
  constexpr const char *prefixes[] = {"-Wno-", "-Wno-error=", "-Werror="};
  const StringRef prefix = prefixes[static_cast<int>(severity)];
  if (!numberOrName.empty())
    request.warningFlags.push_back((prefix + groupOfMends + numberOrName).str());
  for (const NvccWarning &warning : nvccWarnings) {
    if (!warning.isCalled(numberOrName))
      continue;
    if (severity == Severity::Warning)
      addGroups(request.warningFlags, "-W", warning.groups);
    addGroups(request.warningFlags, prefix, warning.groups);
  }
}

bool addWarningSet(Request &request, StringRef flag) {
  const StringRef prefix = flag.starts_with("-Werror=") ? "-Werror=" : "-W";
  bool isSet = false;
  for (const auto &[name, groups] : gnuSets)
    if (flag == (prefix + name).str()) {
      addGroups(request.warningSets, prefix, groups);
      isSet = true;
    }
  return isSet;
}

std::vector<std::string> leadingWarningFlags(const Request &request, bool isCuda) {
  // Clang compiles such a call to a trap.
  std::vector<std::string> flags{"-Wno-everything", "-Werror=non-pod-varargs",
                                 "-Wno-error=cuda-compat"};
  if (request.warningsAreErrors)
    flags.insert(flags.end(), {"-Werror", ("-Werror=" + groupOfMends).str()});
  const bool hasAll = llvm::is_contained(request.warningSets, "-Wformat");
  for (const NvccWarning &warning : nvccWarnings) {
    if (warning.isHostsToo || isCuda)
      addGroups(flags, "-W", warning.groups);
    // -Xcompiler -Werror does not reach nvcc's front end, but with -Wall g++ gives these too.
    if (!warning.isHostsToo && !request.warningsAreErrors && !hasAll)
      addGroups(flags, "-Wno-error=", warning.groups);
  }
  addGroups(flags, "-W", neverErrors);
  addGroups(flags, "-Wno-error=", neverErrors);
  if (isCuda)
    llvm::append_range(flags, request.warningFlags);
  return flags;
}

} // namespace opencuda::nvcc
