#include "tools/lint/Lint.h"

#include "driver/support/Errors.h"
#include "driver/support/Installation.h"
#include "tools/lint/Passes.h"
#include "tools/lint/Sarif.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Format.h>

#include <unistd.h>

namespace opencuda::lint {
namespace {

using llvm::Expected;
using llvm::StringRef;

constexpr Subcommand::Option options[] = {
    {"--file", "FILE", "A file to lint; the same as naming it"},
    {"--compile-db", "PATH", "Take sources and flags from a compile_commands.json", "-p"},
    {"--offload-arch", "LIST", "The GPUs that the code is for, as when compiling", "--arch"},
    {"--enable", "RULES", "Check only these rules, as in CG001,CG003"},
    {"--disable", "RULES", "Check all but these"},
    {"--warnings-as-errors", "", "Make every finding an error"},
    {"--wrap-nvcc", "", "Lint what the command after -- compiles; run it if there is no error"},
    jsonOption,
    {"--sarif", "", "Print a SARIF 2.1.0 log, and nothing else, on standard output"},
    {"--list-rules", "", "Print the rules"},
    {"--version", "", "Print the version"},
};

Expected<RuleSet> rulesOf(const Arguments &arguments, StringRef option) {
  RuleSet rules;
  for (const std::string &list : arguments.values(option)) {
    llvm::SmallVector<StringRef> names;
    llvm::SplitString(list, names, ",; \t");
    if (names.empty())
      return usageError(option + " needs a rule, such as CG001");
    for (const StringRef name : names) {
      if (rulesNamed(name).none())
        return usageError("unknown rule '" + name + "' after " + option +
                          "\n  see: opencuda lint --list-rules");
      rules |= rulesNamed(name);
    }
  }
  return rules;
}

Expected<RuleSet> chooseRules(const Arguments &arguments) {
  auto enabled = rulesOf(arguments, "--enable");
  auto disabled = enabled ? rulesOf(arguments, "--disable") : enabled.takeError();
  if (!disabled)
    return disabled;
  return (enabled->any() ? *enabled : RuleSet().set()) & ~*disabled;
}

Expected<std::vector<Unit>> chooseUnits(const Arguments &arguments) {
  std::vector<std::string> paths = arguments.values("--file");
  llvm::append_range(paths, arguments.operands);
  std::vector<std::string> flags;
  for (const std::string &list : arguments.values("--offload-arch"))
    flags.push_back("--offload-arch=" + list);
  const auto database = arguments.value("--compile-db");

  if (!arguments.has("--wrap-nvcc"))
    llvm::append_range(flags, arguments.passedOn);
  else if (arguments.passedOn.empty())
    return usageError("--wrap-nvcc needs a command, as in: --wrap-nvcc -- nvcc -c app.cu");
  else if (paths.empty() && !database)
    return unitsOfCommand(arguments.passedOn, flags);

  if (database)
    return unitsOfDatabase(*database, paths, flags);
  if (paths.empty())
    return usageError("no input files\n  see: opencuda lint --help");
  return unitsOfFiles(paths, flags);
}

void print(llvm::ArrayRef<Finding> findings, const Arguments &arguments) {
  if (arguments.has("--json"))
    llvm::outs() << toJson(findings);
  else if (arguments.has("--sarif"))
    llvm::outs() << toSarif(findings);
  else
    for (const Finding &finding : findings)
      (arguments.has("--wrap-nvcc") ? llvm::errs() : llvm::outs()) << finding.text();
  llvm::outs().flush();
}

/// The command takes over the process, so its status and signals are the caller's to see.
llvm::Error become(const Command &command, bool keepOutputClear) {
  std::vector<char *> words;
  for (const std::string &word : command)
    words.push_back(const_cast<char *>(word.c_str()));
  words.push_back(nullptr);
  if (keepOutputClear)
    dup2(STDERR_FILENO, STDOUT_FILENO);
  execvp(words.front(), words.data());
  return failure("cannot run '" + command.front() + "': " + llvm::errnoAsErrorCode().message());
}

Expected<int> lint(const Arguments &arguments) {
  if (arguments.has("--json") && arguments.has("--sarif"))
    return usageError("--json and --sarif both want standard output");
  auto rules = chooseRules(arguments);
  auto units = rules ? chooseUnits(arguments) : rules.takeError();
  if (!units)
    return units.takeError();

  std::vector<Finding> findings;
  llvm::Error failed = runPasses(std::move(*units), *rules, findings);
  for (Finding &finding : findings)
    finding.isError |= arguments.has("--warnings-as-errors");
  print(findings, arguments);
  if (failed)
    return failed;
  if (llvm::any_of(findings, [](const Finding &finding) { return finding.isError; }))
    return 1;
  if (arguments.has("--wrap-nvcc"))
    return become(arguments.passedOn, arguments.has("--json") || arguments.has("--sarif"));
  return 0;
}

Expected<int> run(const Arguments &arguments) {
  if (arguments.has("--version"))
    llvm::outs() << "opencuda lint " << productVersion() << "\n";
  else if (arguments.has("--list-rules"))
    for (const RuleInfo &rule : allRules())
      llvm::outs() << rule.id << "  " << llvm::left_justify(rule.name, 23)
                   << (rule.isError ? "error    " : "warning  ") << rule.summary << "\n";
  else
    return lint(arguments);
  return 0;
}

} // namespace

const Subcommand subcommand = {
    .name = "lint",
    .summary = "Find CUDA and OpenMP offload bugs without running anything",
    .operands = "FILE... [-- COMPILER FLAGS]",
    .description = R"(
Parses each source as the compiler would, and reports likely bugs. The flags after -- are
opencuda's or nvcc's. A folder stands for the sources under it. The exit status is 1 if there is an
error, or a file does not parse.)",
    .options = options,
    .example = "opencuda lint app.cu -- -I include --offload-arch=sm_80,sm_90",
    .passesOn = true,
    .run = run,
};

} // namespace opencuda::lint
