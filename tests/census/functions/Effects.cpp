// Reads PTX only as far as telling its functions and the names of their instructions.
#include "tests/census/functions/Census.h"

#include <llvm/ADT/StringExtras.h>

namespace census {
namespace {

using llvm::is_contained;

constexpr StringRef memoryWords[] = {"relaxed", "acquire", "release", "acq_rel", "sc", "cta",
                                     "cluster", "gpu",     "sys",     "nc",      "ca", "cg",
                                     "cs",      "lu",      "cv",      "wb",      "wt"};
/// Every modifier of these counts, but for those that only name a memory space or a default.
constexpr StringRef wholeInstructions[] = {
    "tex", "tld4", "suld",     "sust",      "wmma",  "shfl",    "vote",    "match",         "redux",
    "cp",  "trap", "mbarrier", "nanosleep", "brkpt", "barrier", "pmevent", "griddepcontrol"};
constexpr StringRef idleWords[] = {"global", "shared", "aligned", "cta", "rn", "b32", "u32", "s32"};
constexpr StringRef approximations[] = {"sin", "cos", "ex2", "lg2", "tanh"};

/// Empty for an ordinary instruction.
std::string effectOf(StringRef instruction) {
  auto [name, modifiers] = instruction.split('.');
  if (is_contained(approximations, name))
    return name.str();
  std::set<StringRef> kept;
  if (name == "membar")
    kept.insert("sc");
  name = name == "red" ? "atom" : name == "membar" ? "fence" : name == "bar" ? "barrier" : name;
  const bool isWhole = is_contained(wholeInstructions, name);
  if (!isWhole && !is_contained<StringRef>({"ld", "st", "atom", "fence"}, name))
    return "";
  for (StringRef word : llvm::split(modifiers, '.')) {
    word = word == "gl" ? "gpu" : word;
    const bool isDefault = name == "atom" && (word == "relaxed" || word == "gpu");
    if (isWhole ? !is_contained(idleWords, word) : is_contained(memoryWords, word) && !isDefault)
      kept.insert(word);
  }
  if (kept.empty() && (name == "ld" || name == "st"))
    return "";
  return name.str() + "." + llvm::join(kept, ".");
}

} // namespace

Ptx::Ptx(StringRef text) {
  Function current;
  unsigned number = 0;
  for (const StringRef line : llvm::split(text, '\n')) {
    ++number;
    const StringRef code = line.split("//").first.trim();
    if (code.starts_with(".") && (code.contains(".entry ") || code.contains(".func "))) {
      const StringRef start = code.rtrim("()");
      current = {.name = start.substr(start.find_last_of(") ") + 1), .firstLine = number};
    } else if (line == "}" && !current.name.empty()) {
      // Assembly may have such a line too, so the function's end moves on until another starts.
      if (functions_.empty() || functions_.back().firstLine != current.firstLine)
        functions_.emplace_back();
      current.lastLine = number;
      functions_.back() = current;
    }
    llvm::SmallVector<StringRef> words;
    llvm::SplitString(code, words, " \t;,{}()");
    for (const StringRef word : words)
      if (word.starts_with("_"))
        current.mentions.insert(word);
      else if (llvm::isLower(word.front()))
        if (std::string effect = effectOf(word); !effect.empty())
          current.effects.insert(std::move(effect));
  }
}

std::vector<const Ptx::Function *> Ptx::reachedFrom(StringRef kernel) const {
  std::vector<const Function *> reached;
  for (const Function &function : functions_)
    if (function.name == kernel)
      reached.push_back(&function);
  for (size_t next = 0; next < reached.size(); ++next)
    for (const Function &function : functions_)
      if (reached[next]->mentions.contains(function.name) && !is_contained(reached, &function))
        reached.push_back(&function);
  return reached;
}

std::string Ptx::effectsOf(StringRef kernel) const {
  std::set<std::string> effects;
  for (const Function *function : reachedFrom(kernel))
    effects.insert(function->effects.begin(), function->effects.end());
  return llvm::join(effects, " ");
}

bool Ptx::reachesLine(StringRef kernel, unsigned line) const {
  return llvm::any_of(reachedFrom(kernel), [&](const Function *function) {
    return function->firstLine <= line && line <= function->lastLine;
  });
}

} // namespace census
