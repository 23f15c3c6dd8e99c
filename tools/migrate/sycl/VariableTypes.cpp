#include "tools/migrate/sycl/VariableTypes.h"

#include "tools/migrate/model/DeviceQueries.h"
#include "tools/migrate/sycl/Queries.h"
#include "tools/migrate/sycl/Tables.h"
#include "tools/migrate/sycl/Text.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include <map>
#include <set>

namespace opencuda::migrate::sycl {
namespace {

using Kind = device::Type::Kind;

std::string joined(StringRef element, StringRef extents) {
  return element.str() + (element.ends_with("*") ? "" : " ") + namePlace + extents.str();
}

/// Unset for a record, whose C++ name the tree does not keep.
std::optional<std::string> nameOf(const device::Type &type) {
  static const std::map<unsigned, std::string> integers = {{8, "char"}, {16, "short"}, {32, "int"}};
  const std::string qualifiers =
      std::string(type.isConst ? "const " : "") + (type.isVolatile ? "volatile " : "");
  if (type.kind == Kind::Float)
    return qualifiers + (type.bits == 32 ? "float" : "double");
  if (type.kind == Kind::Integer && integers.contains(type.bits))
    return qualifiers + (type.isSigned ? "" : "unsigned ") + integers.at(type.bits);
  return std::nullopt;
}

std::string extentsOf(const device::Type &type) {
  return isArray(type) ? "[" + std::to_string(type.length) + "]" + extentsOf(type.element()) : "";
}

/// What stands between the first angle brackets of a text, by commas.
std::vector<StringRef> inAngleBrackets(StringRef text) {
  std::vector<StringRef> items;
  size_t start = text.find('<');
  int depth = 0;
  for (size_t at = start; at < text.size(); ++at) {
    depth += StringRef("<(").contains(text[at]) - StringRef(">)").contains(text[at]);
    if (depth == 0 || (depth == 1 && text[at] == ','))
      items.push_back(text.slice(std::exchange(start, at) + 1, at).trim());
    if (depth == 0)
      break;
  }
  return items;
}

std::vector<StringRef> templateParametersOf(const CudaProgram &program, FunctionId function) {
  const Function::Declaration *definition = definitionOf(program.functions[function]);
  return inAngleBrackets(definition ? StringRef(definition->templateArguments) : "");
}

/// What a template parameter is in an instance; empty if it has none of that name.
StringRef argumentOf(const CudaProgram &program, FunctionId function,
                     const device::Function &instance, StringRef parameter) {
  for (const auto &[name, argument] :
       llvm::zip(templateParametersOf(program, function), inAngleBrackets(instance.cxxName)))
    if (name == parameter)
      return argument;
  return {};
}

/// The instances of the variable's function that `root` leads to.
std::vector<const device::Function *>
holdersFrom(const CudaProgram &program, const Variable &variable, const device::Function &root) {
  std::vector<const device::Function *> holders = instancesOf(program, *variable.function);
  const auto reached = device::reachableFrom(root);
  llvm::erase_if(holders, [&](const auto *each) { return !llvm::is_contained(reached, each); });
  return holders;
}

/// Whether the words of a text mean in `function` what they do where the variable is declared.
bool meansTheSameIn(const CudaProgram &program, const Variable &variable, StringRef text,
                    FunctionId function) {
  const StringRef scope =
      scopeOf(variable.function ? program.functions[*variable.function].name : variable.name);
  const std::vector<Span> locals = prerequisitesOf(program, variable);
  const auto isDeclaredBefore = [&](StringRef word, const Function::Declaration &declaration) {
    return mentions(textBefore(program, declaration.span), word) ||
           llvm::any_of(llvm::enumerate(program.files), [&](const auto &file) {
             return file.index() != declaration.span.file &&
                    file.value().kind == File::Kind::Header && mentions(file.value().text, word);
           });
  };
  return llvm::all_of(wordsOf(text), [&](StringRef word) {
    if (isIntegerName(word) || isVectorName(word) ||
        llvm::is_contained<std::initializer_list<StringRef>>(
            {"float", "double", "bool", "const", "volatile", "size_t", "sycl", "half"}, word))
      return true;
    if (variable.function &&
        llvm::is_contained(templateParametersOf(program, *variable.function), word))
      return llvm::is_contained(templateParametersOf(program, function), word) &&
             llvm::all_of(instancesOf(program, function), [&](const device::Function *instance) {
               return llvm::all_of(holdersFrom(program, variable, *instance), [&](auto *holder) {
                 return argumentOf(program, function, *instance, word) ==
                        argumentOf(program, *variable.function, *holder, word);
               });
             });
    return llvm::none_of(locals, [&](Span local) { return mentions(program.text(local), word); }) &&
           StringRef(program.functions[function].name).starts_with(scope) &&
           llvm::all_of(program.functions[function].declarations,
                        [&](const auto &each) { return isDeclaredBefore(word, each); });
  });
}

} // namespace

std::string declaratorOf(const CudaProgram &program, const Variable &variable) {
  std::string element = variable.elementType;
  const auto words = wordsOf(variable.elementType);
  for (const StringRef word : llvm::reverse(words))
    if (const Mapping *row = findName(word))
      element.replace(word.data() - variable.elementType.data(), word.size(), row->to);
  std::string extents = program.text(declarationOf(variable).extents).str();
  if (extents.starts_with("[]") && !isLocalMemory(variable) && !variable.instances.empty())
    extents.insert(1, std::to_string(variable.instances[0]->type.length));
  return joined(element, extents);
}

std::optional<std::string> declaratorIn(const CudaProgram &program, const Variable &variable,
                                        FunctionId function) {
  std::string written = declaratorOf(program, variable);
  if (variable.function == function && program.functions[function].side == Function::Side::Kernel)
    return written;
  // Each instance of a template has a variable of its own.
  for (const device::Function *instance : instancesOf(program, function))
    if (variable.function && holdersFrom(program, variable, *instance).size() > 1)
      return std::nullopt;

  const bool hasOneType =
      !variable.instances.empty() && llvm::all_of(variable.instances, [&](const auto *instance) {
        return isSameType(instance->type, variable.instances[0]->type);
      });
  const auto [element, extents] = StringRef(written).split(namePlace);
  const bool keepsElement = meansTheSameIn(program, variable, element, function);
  const bool keepsExtents = meansTheSameIn(program, variable, extents, function);
  if (keepsElement && keepsExtents)
    return written;
  if (!hasOneType)
    return std::nullopt;
  const device::Type &type = variable.instances[0]->type;
  const std::optional<std::string> name =
      keepsElement ? element.rtrim().str() : nameOf(innermostElement(type));
  if (name)
    return joined(*name, keepsExtents ? extents.str() : extentsOf(type));
  if (!isLocalMemory(variable))
    return joined("std::remove_reference_t<decltype(::" + variable.name + ")>", "");
  return std::nullopt;
}

std::vector<Span> prerequisitesOf(const CudaProgram &program, const Variable &variable) {
  const Function::Declaration *definition =
      variable.function ? definitionOf(program.functions[*variable.function]) : nullptr;
  if (!definition)
    return {};
  static const llvm::Regex isCompileTime("^(static )?(const|constexpr|typedef|using|enum|struct) ");
  std::string wanted = declaratorOf(program, variable);
  std::vector<Span> found;
  const std::vector<Span> statements = statementsOf(program, definition->body);
  for (const Span statement : llvm::reverse(statements)) {
    const StringRef text = program.text(statement);
    const auto declares = [&](StringRef word) {
      const StringRef after = text.substr(word.end() - text.begin()).ltrim();
      const bool isLast = after == ";" && text.starts_with("typedef");
      return (isLast || after.starts_with("=") || after.starts_with("{")) && mentions(wanted, word);
    };
    if (statement.end <= declarationOf(variable).span.begin && isCompileTime.match(text) &&
        llvm::any_of(wordsOf(text), declares)) {
      found.insert(found.begin(), statement);
      wanted += " " + text.str();
    }
  }
  return found;
}

std::string typeFrom(StringRef declarator) {
  const auto [element, extents] = declarator.split(namePlace);
  return (element.rtrim() + extents).str();
}

std::string referenceFrom(StringRef declarator, StringRef name) {
  const auto [element, extents] = declarator.split(namePlace);
  return (extents.empty() ? element + "&" + name : element + "(&" + name + ")" + extents).str();
}

} // namespace opencuda::migrate::sycl
