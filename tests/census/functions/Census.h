// The census of functions, which docs/census.md describes.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <set>
#include <string>
#include <vector>

namespace census {

using llvm::StringRef;
using Words = std::vector<std::uint64_t>;

// These sizes are also those of harness.h.
inline constexpr unsigned threads = 256;
inline constexpr unsigned inputWords = 16;
inline constexpr unsigned outputWords = 32;
inline constexpr unsigned cellWords = 64;
inline constexpr unsigned matrixWords = 4096;

/// One use of a function.
struct Probe {
  std::string title;
  /// What a program includes for it, with spaces between; empty for a built-in.
  std::string headers;
  /// The types of the variables a0, a1 and so on, which take edge values.
  std::vector<std::string> inputs;
  /// They report results with `c.out`.
  std::string statements;
  bool onHost = false;
  /// False if it traps, or gives what differs from run to run.
  bool runs = true;
};

/// What one compiler made of a probe.
struct Outcome {
  enum State : char { Refused = 'x', Built = 'b', Ran = 'r' };

  State state = Refused;
  /// Why it went no further.
  std::string reason;
  /// See effectsOf().
  std::string effects;
  /// The results of each thread, and then of each set of constants.
  std::vector<Words> rows;
};

struct Setup {
  std::string compiler;
  std::string arch;
  std::vector<std::string> flags;
  std::string harness;
  std::string folder;
  /// How many sets of inputs a probe also gets as constants.
  unsigned constants;
};

struct Survey {
  std::vector<Probe> probes;
  /// The public functions whose parameters cannot be made up from their types.
  std::set<std::string> leftOver;
};

/// Reads the toolkit's headers as nvcc does for that architecture.
Survey surveyHeaders(StringRef folder, unsigned sm);

/// For what has no declaration, or needs more around it than a call.
std::vector<Probe> probesFromGuide();

/// `inputWords` for each thread.
Words inputsOf(const Probe &probe);
/// The thread whose inputs are also that set of constants.
unsigned threadOfConstants(const Probe &probe, unsigned set);
/// Bits that are a moderate number in every floating-point format.
Words moderateNumbers(size_t count);

/// The probes share their headers and their side. Kernels come back as PTX, and host code as the
/// path of a library. Probe N is the function probeN.
std::string build(const Setup &setup, llvm::ArrayRef<Probe> probes, std::vector<Outcome> &outcomes);

void run(const Setup &setup, const std::string &code, llvm::ArrayRef<Probe> probes,
         std::vector<Outcome> &outcomes);

/// A module's functions, and which of them each kernel can reach.
class Ptx {
public:
  explicit Ptx(StringRef text);

  /// What values cannot show on the virtual GPU: the orders and scopes of a kernel's atomics and
  /// fences, its cache hints, its approximations, and the forms of its other special instructions.
  std::string effectsOf(StringRef kernel) const;
  bool reachesLine(StringRef kernel, unsigned line) const;

private:
  struct Function {
    StringRef name;
    unsigned firstLine = 0, lastLine = 0;
    std::set<StringRef> mentions;
    std::set<std::string> effects;
  };

  std::vector<const Function *> reachedFrom(StringRef kernel) const;

  std::vector<Function> functions_;
};

/// Whether the guide allows its function an error.
bool accuracyIsBounded(const Probe &probe);
/// Empty if there is none.
std::string valueDifference(const Probe &probe, const Outcome &theirs, const Outcome &ours,
                            bool ownMath);

} // namespace census
