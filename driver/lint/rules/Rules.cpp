#include "driver/lint/rules/Rules.h"

#include <fnmatch.h>

namespace opencuda::lint {
namespace {

constexpr RuleInfo rules[] = {
    {"CG000", "bad-input", "A file does not parse, or a comment names an unknown rule", true},
    {"CG001", "unchecked-launch", "A launch has no error check in the next five statements"},
    {"CG002", "launch-dimensions", "A grid or block is empty or too large"},
    {"CG003", "host-call", "Device code calls a host-only function", true},
    {"CG004", "missing-shared-size", "A kernel uses extern __shared__ and is given no size"},
    {"CG005", "copy-direction", "A copy's direction contradicts where its pointers came from"},
    {"CG006", "divergent-barrier", "A barrier is under a thread-dependent condition"},
    {"CG007", "host-pointer", "A kernel is passed a pointer to host memory"},
    {"CG008", "missing-feature", "Device code uses a feature that an architecture lacks"},
    {"CG009", "shared-memory-limit", "A kernel needs more shared memory than it can have"},
    {"CG010", "unmapped-pointer", "A target region uses a pointer whose data is never mapped"},
    {"CG011", "stale-host-data", "The host reads what the device wrote and did not copy back"},
    {"CG012", "unwritten-device-data", "The device reads map(from:) data before it is written"},
    {"CG013", "missing-reduction", "Threads update a shared scalar with no reduction"},
};
static_assert(std::size(rules) == RuleSet().size());

} // namespace

std::span<const RuleInfo> allRules() { return rules; }

RuleSet rulesNamed(llvm::StringRef name) {
  const auto matches = [pattern = name.str()](llvm::StringRef text) {
    return fnmatch(pattern.c_str(), text.str().c_str(), FNM_CASEFOLD) == 0;
  };
  RuleSet named;
  for (size_t i = 0; i < named.size(); ++i)
    named[i] = matches(rules[i].id) || matches(rules[i].name);
  return named;
}

} // namespace opencuda::lint
