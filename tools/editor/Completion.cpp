// `opencuda completion`: a shell script made from the tables of flags and subcommands.
#include "driver/options/Flags.h"
#include "driver/support/Errors.h"
#include "offload/abi/Finding.h"
#include "targets/Processor.h"
#include "tools/editor/Subcommands.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace opencuda::editor {
namespace {

using llvm::StringRef;
using Option = Subcommand::Option;

/// The compiler itself has an empty name.
struct Context {
  StringRef name;
  StringRef summary;
  std::vector<Option> options;
};

std::vector<Context> contextsOf(llvm::ArrayRef<const Subcommand *> subcommands) {
  std::vector<Context> contexts(1);
  for (const Flag &flag : driverFlags())
    if (!flag.help.empty())
      contexts.front().options.push_back({flag.names.front(), flag.valueName, flag.help});
  for (const Subcommand *subcommand : subcommands) {
    contexts.push_back({subcommand->name, subcommand->summary, subcommand->options});
    contexts.back().options.push_back({"--help", "", "Print its help"});
  }
  return contexts;
}

/// What an option's value, or an item of its list, can be; empty if that is not a closed set.
std::string choicesFor(const Option &option) {
  std::vector<std::string> gpus;
  for (const targets::Processor &processor : targets::processors())
    gpus.push_back(targets::Arch{processor.sm}.name());
  if (option.name == "--offload-arch" || option.name == "--keep")
    return llvm::join(archNames(targets::allArchs()), " ") +
           (option.name == "--keep" ? "" : " native all all-major");
  if (option.name == "--arch" || option.name == "--require")
    return llvm::join(gpus, " ");
  if (option.name == "--devices")
    return llvm::join(gpus, " ") + " auto real virtual";
  if (option.name == "--checks")
    return llvm::join(llvm::ArrayRef(vgpu::check::kindNames), " ") + " all";
  // A value in lower case stands for itself, as in "nvidia" or "text|json".
  if (llvm::none_of(option.value, llvm::isUpper))
    return llvm::join(llvm::split(option.value, '|'), " ");
  return "";
}

std::string bashScript(llvm::ArrayRef<Context> contexts) {
  std::string names;
  std::string options;
  std::string choices;
  for (const Context &context : contexts) {
    names += (context.name + " ").str();
    options += llvm::formatv("  '{0}') words='", context.name);
    for (const Option &option : context.options) {
      options += (option.name + " ").str();
      if (const std::string values = choicesFor(option); !values.empty())
        choices +=
            llvm::formatv("  '{0}:{1}') words='{2}' ;;\n", context.name, option.name, values);
    }
    options += "' ;;\n";
  }
  return R"(# Completion for opencuda in Bash, from `opencuda completion bash`.
_opencuda() {
  local subcommands=')" +
         names + R"('
  local word=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD - 1]} context='' words='' listed=''
  # Bash makes a word of the = in --option=value.
  [[ $word != = ]] || word=''
  [[ $option != = ]] || option=${COMP_WORDS[COMP_CWORD - 2]}
  ((COMP_CWORD == 1)) || [[ $subcommands != *" ${COMP_WORDS[1]} "* ]] || context=${COMP_WORDS[1]}
  case $context:$option in
)" + choices +
         R"(  esac
  if [[ -n $words ]]; then
    listed=${word%"${word##*,}"}
  elif [[ $word == -* ]]; then
  case $context in
)" + options +
         R"(  esac
  elif ((COMP_CWORD == 1)); then
    words=$subcommands
  elif [[ $option == completion ]]; then
    words='bash zsh'
  fi
  mapfile -t COMPREPLY < <(compgen -P "$listed" -W "$words" -- "${word#"$listed"}")
  if ((COMP_CWORD == 1)); then
    compopt -o filenames 2>/dev/null
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$word")
  fi
}
complete -o default -F _opencuda opencuda
)";
}

/// For a place between single quotes, in the brackets or after the colon of a description.
std::string zshText(StringRef text) {
  std::string escaped;
  for (const char letter : text) {
    if (StringRef("[]:\\").contains(letter))
      escaped += '\\';
    escaped += letter == '\'' ? "'\\''" : std::string(1, letter);
  }
  return escaped;
}

std::string zshSpecification(const Option &option) {
  if (option.value.empty())
    return llvm::formatv("'*{0}[{1}]'", option.name, zshText(option.help));
  const std::string choices = choicesFor(option);
  const std::string action = !choices.empty()           ? "_sequence compadd - " + choices
                             : option.value == "FOLDER" ? "_files -/"
                                                        : "_files";
  return llvm::formatv("'*{0}=[{1}]:{2}:{3}'", option.name, zshText(option.help),
                       zshText(option.value), action);
}

std::string zshScript(llvm::ArrayRef<Context> contexts) {
  std::string summaries;
  std::string cases;
  for (const Context &context : llvm::reverse(contexts)) {
    if (context.name.empty()) {
      cases += "  *)\n    ((CURRENT > 2)) || _describe subcommand subcommands\n";
    } else {
      summaries += llvm::formatv("    '{0}:{1}'\n", context.name, zshText(context.summary));
      cases += llvm::formatv("  {0})\n    shift words\n    ((CURRENT--))\n", context.name);
    }
    cases += "    _arguments \\\n";
    for (const Option &option : context.options)
      cases += "      " + zshSpecification(option) + " \\\n";
    cases += context.name == "completion" ? "      ':shell:(bash zsh)' ;;\n"
                                          : "      '*:file:_files' ;;\n";
  }
  return R"(#compdef opencuda
# Completion for opencuda in Zsh, from `opencuda completion zsh`.
_opencuda() {
  local context_word='' subcommands=(
)" + summaries +
         R"(  )
  ((CURRENT <= 2)) || context_word=$words[2]
  case $context_word in
)" + cases +
         R"(  esac
}
if [[ $zsh_eval_context[-1] == loadautofunc ]]; then
  _opencuda "$@"
else
  compdef _opencuda opencuda
fi
)";
}

llvm::Expected<int> run(const Arguments &arguments) {
  const std::string shell = llvm::join(arguments.operands, " ");
  if (shell != "bash" && shell != "zsh")
    return usageError("name a shell: bash or zsh");
  llvm::outs() << (shell == "bash" ? bashScript : zshScript)(contextsOf(arguments.subcommands));
  return 0;
}

} // namespace

const Subcommand completionCommand = {
    .name = "completion",
    .summary = "Print a script that completes opencuda's command line",
    .operands = "bash|zsh",
    .description =
        "Prints a script that completes subcommands, options and architectures in that shell.",
    .example = "source <(opencuda completion bash)",
    .run = run,
};

} // namespace opencuda::editor
