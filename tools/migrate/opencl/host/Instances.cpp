// How the function that enqueues a kernel tells which instance of a template or a macro it is.
#include "tools/migrate/opencl/host/Host.h"
#include "tools/migrate/opencl/host/Names.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/Support/Regex.h>

namespace opencuda::migrate::opencl {
namespace {

using llvm::StringRef;
using Texts = std::vector<std::string>;

/// With the types' names that the host program has.
std::string renamedTypes(StringRef text) {
  std::string result;
  while (!text.empty()) {
    const StringRef word =
        text.take_front(std::max<size_t>(text.take_while(isWordLetter).size(), 1));
    const auto row = word.starts_with("half") ? std::nullopt : findHostName(word);
    result += row && !row->to.empty() && !StringRef(result).ends_with(":") ? row->to : word;
    text = text.substr(word.size());
  }
  return result;
}

/// Of "<a, b<c, d>>".
Texts splitArguments(StringRef list) {
  Texts arguments(1);
  int depth = 0;
  for (const char letter : list.substr(1).drop_back(list.size() > 1)) {
    depth += StringRef("<(").contains(letter) - StringRef(">)").contains(letter);
    if (letter == ',' && depth == 0)
      arguments.emplace_back();
    else if (letter != ' ' || !arguments.back().empty())
      arguments.back() += letter;
  }
  return arguments;
}

/// As the host's demangler will spell them. Compilers do not agree on the names of lambdas, so
/// those become `?`.
Texts argumentsOf(const device::Function &kernel) {
  std::string name = kernel.cxxName;
  if (llvm::ItaniumPartialDemangler demangler;
      !demangler.partialDemangle(kernel.mangledName.c_str()))
    name = std::unique_ptr<char, decltype(&free)>(demangler.getFunctionName(nullptr, nullptr), free)
               .get();
  Texts arguments = splitArguments(StringRef(name).substr(name.find('<')));
  for (std::string &argument : arguments)
    argument = StringRef(argument).contains("'lambda") || StringRef(argument).contains("$_")
                   ? "?"
                   : renamedTypes(argument);
  return arguments;
}

StringRef ownName(const device::Function &kernel) {
  const StringRef qualified = StringRef(kernel.cxxName).split('<').first;
  return qualified.substr(qualified.rfind(':') + 1);
}

/// Empty unless the argument is a number, or a type that is declared before any kernel.
std::string comparison(const std::string &parameter, const std::string &argument) {
  static const llvm::Regex number("^(\\(.*\\))?(-?[0-9]{1,18})[ul]*$");
  static const llvm::Regex builtIn(
      "^(((un)?signed|bool|char|short|int|long|float|double|const|"
      "ocl::Half2?|u?(char|short|int)[1-4]|(float|double)[1-4])[ *]*)+$");
  llvm::SmallVector<StringRef> found;
  if (parameter.empty() || !llvm::all_of(parameter, isWordLetter))
    return "";
  if (argument == "true" || argument == "false")
    return (argument == "true" ? "" : "!") + parameter;
  if (number.match(argument, &found))
    return (found[1].empty() ? parameter : "long(" + parameter + ")") + " == " + found[2].str();
  return builtIn.match(argument) ? "std::is_same_v<" + parameter + ", " + argument + ">" : "";
}

/// As a person would write it, if that can be done.
std::string plainTest(const Function::Declaration &definition, const device::Function &kernel) {
  Texts parts;
  const Texts parameters = splitArguments(definition.templateArguments),
              arguments = argumentsOf(kernel);
  for (const auto &[parameter, argument] : llvm::zip(parameters, arguments))
    parts.push_back(comparison(parameter, argument));
  return llvm::is_contained(parts, "") ? "" : llvm::join(parts, " && ");
}

void addClosures(const Host &host, const device::Type &type, std::set<unsigned> &numbers) {
  if (!type.record)
    return;
  if (const auto found = host.closures.find(type.record); found != host.closures.end())
    numbers.insert(found->second);
  for (const device::Record::Field &field : type.record->fields)
    addClosures(host, field.type, numbers);
}

std::string testByName(const Host &host, StringRef instance, const device::Function &kernel) {
  std::set<unsigned> closures;
  for (const device::Variable *parameter : kernel.parameters)
    addClosures(host, parameter->type, closures);
  const std::string name =
      ownName(kernel).str() + "<" + llvm::join(argumentsOf(kernel), ", ") + ">";
  std::string result = instance.str() + ".is(" + quoted(name) + ")";
  for (const unsigned number : closures)
    result += " && " + instance.str() + ".takesClosure(" + std::to_string(number) + ")";
  return result;
}

} // namespace

std::optional<InstanceTests> testsOfInstances(const Host &host,
                                              const Function::Declaration &definition,
                                              llvm::ArrayRef<const Kernel *> instances,
                                              StringRef instance) {
  const auto attempt = [&](bool needsInstance, auto testOf) -> std::optional<InstanceTests> {
    InstanceTests result{.needsInstance = needsInstance};
    for (const Kernel *kernel : instances) {
      const std::string test = testOf(*kernel->function);
      if (test.empty() || llvm::is_contained(result.conditions, test))
        return std::nullopt;
      result.conditions.push_back(test);
    }
    return result;
  };
  using Instance = const device::Function &;
  if (definition.templateArguments.empty())
    return attempt(false, [](Instance each) {
      return "strcmp(__func__, " + quoted(ownName(each)) + ") == 0";
    });
  if (auto plain = attempt(false, [&](Instance each) { return plainTest(definition, each); }))
    return plain;
  return attempt(true, [&](Instance each) { return testByName(host, instance, each); });
}

} // namespace opencuda::migrate::opencl
