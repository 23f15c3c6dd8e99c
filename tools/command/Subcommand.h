// A subcommand is a row of data. Its parsing, its --help and its shell completion all come from it.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

#include <optional>
#include <string>
#include <vector>

namespace opencuda {

struct Arguments;

struct Subcommand {
  struct Option {
    llvm::StringRef name;
    /// What the help calls its value, as in "FILE"; empty for a switch.
    llvm::StringRef value;
    llvm::StringRef help;
    llvm::StringRef alias = {};
  };

  llvm::StringRef name;
  /// One line, for `opencuda --help`.
  llvm::StringRef summary;
  /// What follows the options, as in "FILE...". If empty, it takes none.
  llvm::StringRef operands;
  /// For its own --help, between the usage line and the options.
  llvm::StringRef description;
  llvm::ArrayRef<Option> options;
  llvm::StringRef example;
  /// Whether the words after "--" are for another program. If not, they are operands.
  bool passesOn = false;
  /// Returns the exit status.
  llvm::Expected<int> (*run)(const Arguments &) = nullptr;
};

inline constexpr Subcommand::Option jsonOption = {
    "--json", "", "Print JSON, and nothing else, on standard output"};

struct Arguments {
  /// By Option::name, in the order given. A switch has an empty value.
  std::vector<std::pair<llvm::StringRef, std::string>> options;
  std::vector<std::string> operands;
  std::vector<std::string> passedOn;
  /// Every subcommand, for one that describes the others.
  llvm::ArrayRef<const Subcommand *> subcommands;

  bool has(llvm::StringRef option) const { return value(option).has_value(); }
  /// The last one given.
  std::optional<std::string> value(llvm::StringRef option) const;
  std::vector<std::string> values(llvm::StringRef option) const;
};

/// `words` are those after the subcommand's name. A value follows its option or an "=".
llvm::Expected<Arguments> parseArguments(const Subcommand &subcommand,
                                         llvm::ArrayRef<const char *> words);

std::string helpText(const Subcommand &subcommand);

/// Their names and summaries, for `opencuda --help`.
std::string listOf(llvm::ArrayRef<const Subcommand *> subcommands);

/// Answers --help or runs it, reports any error, and returns the exit status.
int runSubcommand(const Subcommand &subcommand, llvm::ArrayRef<const char *> words,
                  llvm::ArrayRef<const Subcommand *> subcommands);

} // namespace opencuda
