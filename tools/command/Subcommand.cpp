#include "tools/command/Subcommand.h"

#include "driver/support/Errors.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Format.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/raw_ostream.h>

namespace opencuda {
namespace {

using llvm::StringRef;
using Option = Subcommand::Option;

constexpr Option helpOption = {"--help", "", "Print this text", "-h"};

std::vector<Option> optionsOf(const Subcommand &subcommand) {
  std::vector<Option> options = subcommand.options;
  options.push_back(helpOption);
  return options;
}

llvm::Error misuse(const Subcommand &subcommand, const llvm::Twine &message) {
  return usageError(message + "\n  see: opencuda " + subcommand.name + " --help");
}

llvm::Expected<Option> findOption(const Subcommand &subcommand, StringRef name) {
  std::string hint;
  for (const Option &option : optionsOf(subcommand)) {
    if (name == option.name || name == option.alias)
      return option;
    if (name.size() > 3 && name.edit_distance(option.name) <= 2)
      hint = ("; did you mean '" + option.name + "'?").str();
  }
  return misuse(subcommand, "unknown option '" + name + "'" + hint);
}

llvm::Error takeOption(const Subcommand &subcommand, StringRef word,
                       llvm::ArrayRef<const char *> &rest, Arguments &arguments) {
  auto [name, value] = word.split('=');
  const bool joined = name != word;
  auto option = findOption(subcommand, name);
  if (!option)
    return option.takeError();
  if (option->value.empty() && joined)
    return misuse(subcommand, name + " takes no value");
  if (!option->value.empty() && !joined) {
    if (rest.empty())
      return misuse(subcommand, name + " needs a value: " + name + " " + option->value);
    value = rest.consume_front();
  }
  arguments.options.emplace_back(option->name, value);
  return llvm::Error::success();
}

std::string formOf(const Option &option) {
  return (option.alias + (option.alias.empty() ? "" : ", ") + option.name +
          (option.value.empty() ? "" : " ") + option.value)
      .str();
}

} // namespace

std::optional<std::string> Arguments::value(StringRef option) const {
  std::vector<std::string> given = values(option);
  return given.empty() ? std::nullopt : std::optional(std::move(given.back()));
}

std::vector<std::string> Arguments::values(StringRef option) const {
  std::vector<std::string> given;
  for (const auto &[name, value] : options)
    if (name == option)
      given.push_back(value);
  return given;
}

llvm::Expected<Arguments> parseArguments(const Subcommand &subcommand,
                                         llvm::ArrayRef<const char *> words) {
  Arguments arguments;
  while (!words.empty()) {
    const StringRef word = words.consume_front();
    if (word == "--")
      llvm::append_range(subcommand.passesOn ? arguments.passedOn : arguments.operands,
                         std::exchange(words, {}));
    else if (!word.starts_with("-") || word == "-")
      arguments.operands.push_back(word.str());
    else if (llvm::Error error = takeOption(subcommand, word, words, arguments))
      return error;
  }
  if (subcommand.operands.empty() && !arguments.operands.empty())
    return misuse(subcommand, "unexpected argument '" + arguments.operands.front() + "'");
  return arguments;
}

std::string helpText(const Subcommand &subcommand) {
  const std::vector<Option> options = optionsOf(subcommand);
  size_t width = 0;
  for (const Option &option : options)
    width = std::max(width, formOf(option).size());

  std::string text;
  llvm::raw_string_ostream out(text);
  out << "Usage: opencuda " << subcommand.name << " [options]"
      << (subcommand.operands.empty() ? "" : " ") << subcommand.operands << "\n\n"
      << subcommand.description.trim() << "\n\nOptions:\n";
  for (const Option &option : options)
    out << "  " << llvm::left_justify(formOf(option), width + 2) << option.help << '\n';
  out << "\nExample:\n  " << subcommand.example.trim() << '\n';
  return text;
}

std::string listOf(llvm::ArrayRef<const Subcommand *> subcommands) {
  std::string text = "\nSubcommands, each with its own --help:\n\n";
  for (const Subcommand *subcommand : subcommands)
    text += llvm::formatv("  {0,-12}{1}\n", subcommand->name, subcommand->summary);
  return text;
}

int runSubcommand(const Subcommand &subcommand, llvm::ArrayRef<const char *> words,
                  llvm::ArrayRef<const Subcommand *> subcommands) {
  auto arguments = parseArguments(subcommand, words);
  if (!arguments)
    return report(arguments.takeError());
  if (arguments->has(helpOption.name)) {
    llvm::outs() << helpText(subcommand);
    return 0;
  }
  arguments->subcommands = subcommands;
  auto status = subcommand.run(*arguments);
  llvm::outs().flush();
  return status ? *status : report(status.takeError());
}

} // namespace opencuda
