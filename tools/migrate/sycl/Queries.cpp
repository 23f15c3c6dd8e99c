#include "tools/migrate/sycl/Queries.h"

#include "tools/migrate/model/DeviceQueries.h"
#include "tools/migrate/sycl/Text.h"

#include <map>

namespace opencuda::migrate::sycl {

const Variable::Declaration &declarationOf(const Variable &variable) {
  const auto found = llvm::find_if(variable.declarations, [](auto &d) { return d.isDefinition; });
  return found == variable.declarations.end() ? variable.declarations.front() : *found;
}

std::vector<FunctionId> functionsAround(const CudaProgram &program, Span span) {
  std::multimap<unsigned, FunctionId> byStart;
  for (const auto &[id, function] : llvm::enumerate(program.functions))
    for (const Function::Declaration &declaration : function.declarations)
      if (!span.empty() && declaration.span.contains(span))
        byStart.emplace(declaration.span.begin, id);
  const auto ids = llvm::make_second_range(byStart);
  return {ids.begin(), ids.end()};
}

std::vector<const device::Function *> instancesOf(const CudaProgram &program, FunctionId function) {
  std::vector<const device::Function *> instances;
  for (const device::Function &instance : program.device.functions)
    if (llvm::any_of(program.functions[function].declarations,
                     [&](const auto &each) { return each.span.contains(instance.place); }) &&
        functionAt(program, instance.place) == function)
      instances.push_back(&instance);
  return instances;
}

std::string unusedName(const CudaProgram &program, FunctionId function, const std::string &wanted) {
  const auto isUsed = [&](StringRef name) {
    return llvm::any_of(program.functions[function].declarations,
                        [&](const auto &each) { return mentions(program.text(each.span), name); });
  };
  std::string name = wanted;
  for (unsigned number = 2; isUsed(name); ++number)
    name = wanted + std::to_string(number);
  return name;
}

bool isLocalMemory(const Variable &variable) {
  return variable.space == device::Space::Shared || variable.space == device::Space::DynamicShared;
}

bool isOnlySubscripted(const CudaProgram &program, const Variable &variable) {
  const auto countSubscripts = [](StringRef text) {
    size_t count = 0;
    for (; text.starts_with("["); ++count)
      text = text.take_front(2000).substr(partnerOf(text.take_front(2000), 0).value_or(0) + 1);
    return count;
  };
  const size_t rank = countSubscripts(program.text(declarationOf(variable).extents).trim());
  const bool hasAliases = llvm::any_of(variable.instances, [&](const device::Variable *instance) {
    return llvm::any_of(program.device.functions, [&](const device::Function &function) {
      return device::anyExpression(function.body, [&](const device::Expression &each) {
        return each.kind == device::Expression::Kind::AddressOf &&
               device::variableAt(each.operands[0]) == instance;
      });
    });
  });
  return rank > 0 && !(hasAliases && variable.space != device::Space::Shared) &&
         llvm::all_of(variable.references, [&](const Variable::Reference &reference) {
           return countSubscripts(textAfter(program, reference.span)) >= rank;
         });
}

bool isReadOnlyTable(const CudaProgram &program, const Variable &variable) {
  const bool isKnownToHost = llvm::any_of(variable.references, [&](const auto &reference) {
    return !reference.function ||
           program.functions[*reference.function].side == Function::Side::Host;
  });
  if (isLocalMemory(variable) || variable.declarations.size() > 1 ||
      declarationOf(variable).initialiser.empty())
    return false;
  const StringRef type = variable.elementType;
  if (type.contains('*'))
    return false;
  // The host can only read one that is const.
  if (mentions(type, "const"))
    return true;
  const bool isPlain = !variable.instances.empty() &&
                       device::isArithmetic(device::innermostElement(variable.instances[0]->type));
  const bool isAlone = llvm::count_if(program.variables, [&](const Variable &other) {
                         return declarationOf(other).span == declarationOf(variable).span;
                       }) == 1;
  return variable.space == device::Space::Constant && !isKnownToHost && isPlain && isAlone &&
         (declarationOf(variable).extents.empty() ? !variable.instances[0]->isChanged
                                                  : isOnlySubscripted(program, variable));
}

bool writesVolatile(const device::Function &function) {
  return device::anyExpression(function.body, [](const device::Expression &each) {
    return device::isWrite(each) && each.operands[0].type.isVolatile &&
           each.operands[0].kind != device::Expression::Kind::Variable;
  });
}

unsigned axisOf(StringRef name) { return name.ends_with(".x") ? 0 : name.ends_with("y") ? 1 : 2; }

bool isIntegerName(StringRef type) {
  static constexpr StringRef keywords[] = {"unsigned", "signed", "char", "short", "int", "long"};
  return !type.empty() && !type.contains('*') && llvm::all_of(wordsOf(type), [](StringRef word) {
    return llvm::is_contained(keywords, word);
  });
}

} // namespace opencuda::migrate::sycl
