// Builds many probes in one file, leaving out those that the compiler refuses.
#include "tests/census/functions/Census.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/Regex.h>

#include <fstream>
#include <numeric>

namespace census {
namespace {

using llvm::formatv;
using Indices = std::vector<size_t>;

/// Probe N is on this line plus N.
constexpr unsigned firstLine = 1000;

std::string contentsOf(const std::string &path) {
  const auto buffer = llvm::MemoryBuffer::getFile(path);
  return buffer ? (*buffer)->getBuffer().str() : "";
}

std::string lineOf(const Probe &probe, size_t number, unsigned constants) {
  std::string line = formatv("static __forceinline__ {0} void body{1}(Case c) {{ ",
                             probe.onHost ? "" : "__device__", number);
  for (const auto [index, type] : llvm::enumerate(probe.inputs))
    line += formatv("auto a{0} = c.in<{1} >({0}); ", index, type);
  line += probe.statements + " } ";
  if (probe.onHost)
    return line + formatv("extern \"C\" void probe{0}(Launch l, unsigned thread) {{ "
                          "body{0}(l.start(thread, 0, 0)); }\n",
                          number)
                      .str();
  line += formatv("extern \"C\" __global__ void probe{0}(Launch l) {{ "
                  "body{0}(l.start(threadIdx.x, 0, 0)); ",
                  number);
  const Words inputs = inputsOf(probe);
  for (unsigned set = 0; set < constants && !probe.inputs.empty(); ++set) {
    line += "{ const Word w[] = {";
    for (const auto word : llvm::ArrayRef(inputs).slice(
             size_t{threadOfConstants(probe, set)} * inputWords, 2 * probe.inputs.size()))
      line += formatv("{0:x}ULL,", word);
    line += formatv("}; body{0}(l.start(threadIdx.x, {1}, w)); } ", number, set + 1);
  }
  return line + "}\n";
}

class Builder {
public:
  Builder(const Setup &setup, llvm::ArrayRef<Probe> probes, std::vector<Outcome> &outcomes)
      : setup_(setup), probes_(probes), outcomes_(outcomes), onHost_(probes.front().onHost) {
    // The loader would take a second library of the same name for the first.
    static unsigned builds = 0;
    output_ = setup.folder + (onHost_ ? formatv("/probes{0}.so", ++builds).str() : "/probes.ptx");
  }

  /// The last attempt is of all that are left.
  std::string buildAll() {
    Indices left(probes_.size());
    std::iota(left.begin(), left.end(), 0);
    while (!left.empty() && !attempt(left)) {
      if (!blame(left))
        bisect(left);
      std::erase_if(left, [&](size_t index) { return !outcomes_[index].reason.empty(); });
    }
    const std::string code = onHost_ ? output_ : contentsOf(output_);
    const Ptx ptx(onHost_ ? "" : StringRef(code));
    for (const size_t index : left)
      outcomes_[index] = {.state = Outcome::Built,
                          .effects = ptx.effectsOf(formatv("probe{0}", index).str())};
    return code;
  }

private:
  bool execute(const std::vector<std::string> &words) {
    const auto program = llvm::sys::findProgramByName(words.front());
    if (!program)
      llvm::reportFatalUsageError(llvm::Twine("cannot find ") + words.front());
    const std::string log = setup_.folder + "/log";
    std::remove(log.c_str());
    const int status = llvm::sys::ExecuteAndWait(
        *program, std::vector<StringRef>(words.begin(), words.end()), {}, {"", log, log});
    log_ = contentsOf(log);
    return status == 0;
  }

  bool attempt(const Indices &indices) {
    const std::string source = setup_.folder + "/probes.cu";
    std::ofstream file(source);
    for (const StringRef header : llvm::split(probes_.front().headers, ' '))
      if (!header.empty())
        file << "#include <" << header.str() << ">\n";
    // Clang prints the arguments of a fragment's type without their namespace.
    if (probes_.front().headers == "mma.h")
      file << "using namespace nvcuda::wmma;\n";
    file << "#include \"" << setup_.harness << "\"\n";
    for (const size_t index : indices)
      file << "#line " << firstLine + index << "\n"
           << lineOf(probes_[index], index, setup_.constants);
    file.close();

    std::vector<std::string> words{setup_.compiler, "-arch=sm_" + setup_.arch,  "-w",
                                   "-DNDEBUG",      "--expt-relaxed-constexpr", source};
    llvm::append_range(words, setup_.flags);
    if (setup_.compiler != "nvcc")
      words.emplace_back("-ferror-limit=0");
    if (!onHost_) {
      words.insert(words.end(), {"-ptx", "-o", output_});
      return execute(words) &&
             execute({"ptxas", "-O0", "-arch=sm_" + setup_.arch, output_, "-o", "/dev/null"});
    }
    const std::string object = setup_.folder + "/probes.o";
    words.insert(words.end(), {"-Xcompiler", "-fPIC", "-c", "-o", object});
    return execute(words) &&
           execute({"opencuda++", "-shared", "-Wl,--no-undefined", object, "-o", output_});
  }

  /// Whether the errors name any probe, by its line, its function or a line of its PTX.
  bool blame(const Indices &indices) {
    static const llvm::Regex place(
        "probes\\.cu[(:]([0-9]+)|(probe|body)([0-9]+)|ptx, line ([0-9]+)");
    const std::string code = StringRef(log_).contains("ptx, line") ? contentsOf(output_) : "";
    const Ptx ptx(code);
    std::string error;
    bool found = false;
    for (const StringRef line : llvm::split(log_, '\n')) {
      if (line.contains("error") && !line.starts_with(" "))
        error = line.substr(line.find("error")).take_front(160).str();
      llvm::SmallVector<StringRef> groups;
      if (error.empty() || line.contains("warning") || !place.match(line, &groups))
        continue;
      for (const size_t index : indices) {
        const bool isNamed =
            groups[1] == llvm::utostr(firstLine + index) || groups[3] == llvm::utostr(index) ||
            (!groups[4].empty() &&
             ptx.reachesLine(formatv("probe{0}", index).str(), std::stoi(groups[4].str())));
        if (isNamed && outcomes_[index].reason.empty())
          outcomes_[index].reason = error;
        found |= isNamed;
      }
    }
    return found;
  }

  /// Finds one culprit among probes that fail together, unless the file fails without any.
  void bisect(Indices suspects) {
    std::string reason = log_;
    const bool needsNone = !attempt({});
    while (!needsNone && suspects.size() > 1) {
      const Indices half(suspects.begin(), suspects.begin() + std::ssize(suspects) / 2);
      if (attempt(half)) {
        suspects.erase(suspects.begin(), suspects.begin() + std::ssize(half));
      } else {
        suspects = half;
        reason = log_;
      }
    }
    llvm::replace(reason, '\n', ' ');
    for (const size_t index : suspects)
      outcomes_[index].reason = "failed: " + reason.substr(0, 300);
  }

  const Setup &setup_;
  llvm::ArrayRef<Probe> probes_;
  std::vector<Outcome> &outcomes_;
  bool onHost_;
  std::string output_;
  std::string log_;
};

} // namespace

std::string build(const Setup &setup, llvm::ArrayRef<Probe> probes,
                  std::vector<Outcome> &outcomes) {
  outcomes.assign(probes.size(), {});
  return Builder(setup, probes, outcomes).buildAll();
}

} // namespace census
