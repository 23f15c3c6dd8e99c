// Builds each probe with nvcc and with opencuda-nvcc, and prints where the two differ.
#include "tests/census/functions/Census.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/xxhash.h>

#include <fstream>
#include <iostream>
#include <map>
#include <random>

namespace census {
namespace {

constexpr const char *usage = R"(usage: census-functions FOLDER [OPTION...]
FOLDER keeps nvcc's results from run to run. nvcc, ptxas and OpenCUDA must be on the PATH.
  --arch=90       The architecture
  --only=REGEX    Only the probes whose line, as --list prints it, matches
  --sample=N      Only N probes, at random
  --seed=N        Chooses that sample
  --constants=N   How many sets of inputs each probe also gets as constants (4)
  --no-toolkit    Our side uses no toolkit
  --list          Prints the probes, and the functions that have none
  -FLAG           Goes to both compilers, as -G or -use_fast_math
)";

/// What docs/nvcc.md lists as refused, and what docs/no-toolkit.md adds to that.
constexpr const char *refused = "__nv_fp128_";
constexpr const char *refusedWithoutToolkit =
    "__nv_fp128_|<(mma|cuda_(bf16|fp[468]|awbarrier)|cooperative_groups)\\.h";

constexpr size_t probesInFile = 400;

struct Options {
  Setup setup{.compiler = "nvcc", .arch = "90", .harness = HARNESS, .constants = 4};
  std::string only = ".";
  size_t sample = SIZE_MAX;
  unsigned seed = 1;
  bool hasToolkit = true;
  bool lists = false;
};

Options parse(llvm::ArrayRef<char *> words) {
  Options options;
  bool valid = !words.empty() && words[0][0] != '-';
  for (StringRef word : words.drop_front(valid ? 1 : 0))
    if (word.consume_front("--arch="))
      options.setup.arch = word;
    else if (word.consume_front("--only="))
      options.only = word;
    else if (word.consume_front("--sample="))
      valid &= llvm::to_integer(word, options.sample);
    else if (word.consume_front("--seed="))
      valid &= llvm::to_integer(word, options.seed);
    else if (word.consume_front("--constants="))
      valid &= llvm::to_integer(word, options.setup.constants);
    else if (word == "--no-toolkit")
      options.hasToolkit = false;
    else if (word == "--list")
      options.lists = true;
    else if (word.starts_with("-") && !word.starts_with("--"))
      options.setup.flags.push_back(word.str());
    else
      valid = false;
  if (!valid) {
    std::cerr << usage;
    std::exit(2);
  }
  llvm::SmallString<0> folder(words[0]);
  if (llvm::sys::fs::make_absolute(folder) || llvm::sys::fs::create_directories(folder))
    llvm::reportFatalUsageError("cannot make " + folder);
  options.setup.folder = folder.str();
  return options;
}

std::string describe(const Probe &probe) {
  return (probe.onHost ? "host " : "device ") + probe.title +
         (probe.headers.empty() ? " built-in" : " <" + probe.headers + ">");
}

std::string storedAt(const Setup &setup, const Probe &probe) {
  static const auto harness = llvm::sys::fs::md5_contents(setup.harness);
  const std::string key = llvm::formatv("{0} {1} {2} {3} {4} {5}", harness->digest(), setup.arch,
                                        llvm::join(setup.flags, " "), setup.constants,
                                        describe(probe), probe.statements);
  return setup.folder + "/" + llvm::utohexstr(llvm::xxh3_64bits(key));
}

void store(const std::string &path, const Outcome &outcome) {
  std::ofstream file(path);
  file << static_cast<char>(outcome.state) << outcome.reason << '\n' << outcome.effects << '\n';
  for (const Words &row : outcome.rows) {
    file.put(static_cast<char>(row.size()));
    file.write(reinterpret_cast<const char *>(row.data()), 8 * std::ssize(row));
  }
}

Outcome load(const std::string &path) {
  std::ifstream file(path);
  Outcome outcome{.state = static_cast<Outcome::State>(file.get())};
  std::getline(file, outcome.reason);
  std::getline(file, outcome.effects);
  for (char size = 0; file.get(size);)
    file.read(reinterpret_cast<char *>(outcome.rows.emplace_back(size).data()), 8L * size);
  return outcome;
}

std::vector<Outcome> measure(const Setup &setup, llvm::ArrayRef<Probe> probes) {
  std::vector<Outcome> outcomes;
  if (!probes.empty())
    run(setup, build(setup, probes, outcomes), probes, outcomes);
  return outcomes;
}

/// A math function may read its tables through any cache.
std::vector<StringRef> essential(const Probe &probe, const Outcome &outcome) {
  std::vector<StringRef> effects;
  for (const StringRef effect : llvm::split(outcome.effects, ' '))
    if (!effect.empty() && (effect != "ld.nc" || !accuracyIsBounded(probe)))
      effects.push_back(effect);
  return effects;
}

class Census {
public:
  explicit Census(const Options &options) : options_(options), ours_(options.setup) {
    ours_.compiler = "opencuda-nvcc";
    if (!options.hasToolkit)
      ours_.flags.emplace_back("--no-toolkit");
  }

  /// The probes share a file.
  void take(std::vector<Probe> probes) {
    const Setup &theirs = options_.setup;
    std::vector<Probe> unknown = probes;
    std::erase_if(unknown, [&](const Probe &probe) {
      return llvm::sys::fs::exists(storedAt(theirs, probe));
    });
    for (const auto [probe, outcome] : llvm::zip(unknown, measure(theirs, unknown)))
      store(storedAt(theirs, probe), outcome);
    counts_["nvcc refuses"] += std::erase_if(probes, [&](const Probe &probe) {
      return load(storedAt(theirs, probe)).state == Outcome::Refused;
    });
    for (const auto [probe, outcome] : llvm::zip(probes, measure(ours_, probes)))
      judge(probe, load(storedAt(theirs, probe)), outcome);
  }

  bool report() {
    for (const auto &[verdict, count] : counts_)
      std::cout << verdict << ": " << count << '\n';
    return !counts_.contains("differ");
  }

private:
  void judge(const Probe &probe, const Outcome &theirs, const Outcome &ours) {
    const llvm::Regex expected(options_.hasToolkit ? refused : refusedWithoutToolkit);
    if (ours.state == Outcome::Refused && expected.match(describe(probe))) {
      ++counts_["refused, as documented"];
      return;
    }
    std::string difference;
    if (ours.state == Outcome::Refused ||
        (theirs.state == Outcome::Ran && ours.state != Outcome::Ran))
      difference = ours.reason;
    else if (theirs.state == Outcome::Ran)
      difference = valueDifference(probe, theirs, ours, !options_.hasToolkit);
    // Without optimisation the forms that a constant argument rules out remain, and our own math
    // library makes other approximations.
    const bool comparesEffects = !llvm::is_contained(ours_.flags, "-G") &&
                                 (options_.hasToolkit || !accuracyIsBounded(probe));
    if (difference.empty() && comparesEffects && essential(probe, theirs) != essential(probe, ours))
      difference = "nvcc uses [" + theirs.effects + "] and we use [" + ours.effects + "]";
    if (!difference.empty())
      std::cout << describe(probe) << ": " << difference << '\n';
    else if (!theirs.reason.empty())
      std::cout << describe(probe) << ": not run, " << theirs.reason << '\n';
    ++counts_[!difference.empty()            ? "differ"
              : theirs.state == Outcome::Ran ? "agree"
                                             : "built alike, but not run"];
  }

  const Options &options_;
  Setup ours_;
  std::map<std::string, size_t> counts_;
};

void list(const std::vector<Probe> &probes, const Survey &survey) {
  std::string mentioned;
  for (const Probe &probe : probesFromGuide())
    mentioned += probe.statements;
  for (const Probe &probe : probes)
    std::cout << describe(probe) << '\n';
  for (const StringRef name : survey.leftOver)
    if (!StringRef(mentioned).contains(name.substr(name.rfind(':') + 1)))
      std::cout << "no probe: " << name.str() << '\n';
}

bool takeCensus(const Options &options) {
  const unsigned sm = std::stoi(options.setup.arch);
  setenv("OPENCUDA_DEVICES", llvm::formatv("virtual:sm_{0}", sm).str().c_str(), 1);
  const Survey survey = surveyHeaders(TOOLKIT_HEADERS, sm);
  std::vector<Probe> probes = survey.probes;
  llvm::append_range(probes, probesFromGuide());
  const llvm::Regex wanted(options.only);
  std::erase_if(probes, [&](const Probe &probe) { return !wanted.match(describe(probe)); });
  if (options.sample < probes.size()) {
    llvm::shuffle(probes.begin(), probes.end(), std::mt19937(options.seed));
    probes.resize(options.sample);
  }
  if (options.lists) {
    list(probes, survey);
    return true;
  }
  std::map<std::pair<bool, std::string>, std::vector<std::vector<Probe>>> files;
  for (const Probe &probe : probes) {
    auto &alike = files[{probe.onHost, probe.headers}];
    if (alike.empty() || (alike.back().size() == probesInFile && !probe.onHost))
      alike.emplace_back();
    alike.back().push_back(probe);
  }
  Census census(options);
  for (const auto &[kind, alike] : files)
    for (const std::vector<Probe> &file : alike)
      census.take(file);
  return census.report();
}

} // namespace
} // namespace census

int main(int count, char **words) {
  std::cout << std::unitbuf;
  return census::takeCensus(census::parse({words + 1, words + count})) ? 0 : 1;
}
