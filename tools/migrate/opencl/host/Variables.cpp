// A __device__ or __constant__ variable stays on the host, where it gives its copy in SVM a first
// value and a name. A __managed__ one becomes a reference to SVM.
#include "tools/migrate/model/DeviceQueries.h"
#include "tools/migrate/opencl/host/Host.h"

#include <llvm/ADT/StringExtras.h>

namespace opencuda::migrate::opencl {
namespace {

using device::Expression;
using device::Space;
using llvm::StringRef;

bool isUsedByHost(const CudaProgram &program, const Variable &variable) {
  return llvm::any_of(variable.references, [&](const Variable::Reference &reference) {
    const auto side =
        reference.function ? program.functions[*reference.function].side : Function::Side::Host;
    return side == Function::Side::Host;
  });
}

bool isTemplate(const Host &host, const Variable &variable) {
  return llvm::any_of(variable.declarations, [&](const Variable::Declaration &each) {
    return host.text(each.span).starts_with("template");
  });
}

bool isTaken(const Host &host, const Variable &variable) {
  return llvm::any_of(variable.instances, [&](const device::Variable *instance) {
    return llvm::is_contained(host.kernels.variables, instance);
  });
}

/// Whether its declaration on the host gives it its storage.
bool isRegistered(const Host &host, const Variable &variable) {
  if (variable.function || isTemplate(host, variable))
    return false;
  return variable.space == Space::Managed || isUsedByHost(host.program, variable) ||
         (isTaken(host, variable) && variable.instances.size() == 1);
}

std::string registeredName(const Variable &variable) {
  return variable.instances.empty() ? variable.name : variable.instances.front()->name;
}

/// Returns false unless it is made of numbers.
bool writeBytes(const Expression &value, char *to) {
  const device::Type &type = value.type;
  if (value.kind == Expression::Kind::Aggregate)
    return llvm::all_of(llvm::enumerate(value.operands), [&](const auto &each) {
      return writeBytes(each.value(), to + (type.record ? type.record->fields[each.index()].offset
                                                        : each.index() * sizeOf(type.element())));
    });
  if (value.kind != Expression::Kind::Literal && value.kind != Expression::Kind::Constant)
    return false;
  const auto narrow = float(value.real);
  const void *bytes = type.kind != device::Type::Kind::Float ? (const void *)&value.integer
                      : type.bits == 32                      ? (const void *)&narrow
                                                             : &value.real;
  memcpy(to, bytes, sizeOf(type));
  return type.kind != device::Type::Kind::Half;
}

bool holdsAddress(const device::Variable *instance) {
  return instance->initialiser && anyExpression(*instance->initialiser, [](const Expression &each) {
           return each.variable || each.function || each.kind == Expression::Kind::String ||
                  each.kind == Expression::Kind::Unsupported;
         });
}

/// A TODO, and a build that fails there.
void refuse(Host &host, const Variable &variable, const Variable::Declaration &declaration,
            StringRef cause) {
  const std::string why = (variable.name + " " + cause).str();
  host.rewriter.todo(declaration.name, variable.name, why);
  host.rewriter.insertAfter(declaration.span, " static_assert(false, " + quoted(why) + ");");
}

void rewriteManaged(Host &host, const Variable &variable,
                    const Variable::Declaration &declaration) {
  const Span name = declaration.name, initialiser = declaration.initialiser;
  const bool isArray = !declaration.extents.empty();
  const Span declarator{name.file, name.begin, isArray ? declaration.extents.end : name.end};
  std::string extents = host.text(declaration.extents).str();
  if (StringRef(extents).starts_with("[]") && !variable.instances.empty())
    extents.insert(1, std::to_string(variable.instances.front()->type.length));
  std::string pattern = (isArray ? "(&$0)" : "&$0") + extents;
  if (!declaration.isDefinition)
    return host.rewriter.replace(declarator, pattern, {name});
  Span value = initialiser;
  value.begin = value.end - host.text(value).ltrim("= ").size();
  pattern += " = ocl::sharedVariable<" + variable.elementType + extents + ">(" +
             quoted(registeredName(variable)) + (value.empty() ? ")" : ", $1)");
  host.rewriter.replace({name.file, name.begin, std::max(declarator.end, initialiser.end)}, pattern,
                        {name, value});
}

void addRegistration(Host &host, const Variable &variable,
                     const Variable::Declaration &declaration) {
  // A comment stays on its line.
  Span line = declaration.span;
  const unsigned lineEnd = host.linesOf(line).end;
  if (host.text({line.file, line.end, lineEnd}).ltrim().starts_with("//"))
    line.end = lineEnd;
  const StringRef name = host.text(declaration.name);
  host.rewriter.insertAfter(line, "\nstatic const ocl::DeviceVariable " + name + "OnDevice(" +
                                      quoted(registeredName(variable)) + ", " + name + ");");
}

/// As in CUDA, sources may each have a variable of one name, unless they declare it extern.
void keepToSource(Host &host, const Variable &variable) {
  const Span statement = variable.declarations.front().span;
  const StringRef text = host.text(statement).split('=').first;
  const bool isShared = llvm::any_of(host.program.variables, [&](const Variable &other) {
    return other.declarations.size() > 1 &&
           llvm::is_contained(
               llvm::map_range(other.declarations, [](auto &each) { return each.span; }),
               statement);
  });
  if (!isShared && !text.contains("static ") && !text.contains("extern ") &&
      !text.contains("const "))
    host.rewriter.insertBefore(statement, "static ");
}

void registerVariable(Host &host, const Variable &variable) {
  for (const Variable::Declaration &declaration : variable.declarations) {
    if (declaration.isDefinition && !declaration.span.contains(declaration.name))
      refuse(host, variable, declaration, "is declared by a macro");
    else if (declaration.isDefinition && llvm::any_of(variable.instances, holdsAddress))
      refuse(host, variable, declaration, "starts as an address, which only the device knows");
    else if (variable.space == Space::Managed)
      rewriteManaged(host, variable, declaration);
    else if (declaration.isDefinition)
      addRegistration(host, variable, declaration);
  }
  if (variable.instances.size() > 1)
    host.rewriter.warn(variable.declarations.front().name, variable.name,
                       variable.name + " had a copy for each source, and now has one for all");
}

/// kernels.cl has all that is needed of it.
bool leaves(const Host &host, const Variable &variable) {
  if (variable.space == Space::Shared || variable.space == Space::DynamicShared)
    return true;
  return !isRegistered(host, variable) && !variable.instances.empty() &&
         llvm::all_of(variable.references,
                      [&](const auto &each) { return host.isGone(each.span); });
}

} // namespace

std::string variableArgument(Host &host, const device::Variable &instance) {
  for (const Variable &variable : host.program.variables)
    if (llvm::is_contained(variable.instances, &instance) && isRegistered(host, variable))
      return "ocl::variable(" + quoted(registeredName(variable)) + ")";
  std::string bytes(sizeOf(instance.type), '\0');
  if (instance.initialiser && !writeBytes(*instance.initialiser, bytes.data())) {
    const std::string why = instance.name + " has a first value that the host cannot give it";
    host.rewriter.todo(instance.place, instance.name, why);
    return "(ocl::stop(" + quoted(why) + "), nullptr)";
  }
  std::string result =
      "ocl::variable(" + quoted(instance.name) + ", " + std::to_string(bytes.size());
  if (StringRef(bytes).ltrim('\0').empty())
    return result + ")";
  result += ", \"";
  for (const char byte : bytes)
    result += "\\x" + llvm::toHex(StringRef(&byte, 1), true);
  return result + "\")";
}

void rewriteVariables(Host &host) {
  // One statement may declare several.
  std::map<Span, bool> isLeaving;
  for (const Variable &variable : host.program.variables) {
    if (variable.declarations.empty() || host.isGone(variable.declarations.front().span))
      continue;
    for (const Variable::Declaration &declaration : variable.declarations)
      isLeaving.try_emplace(declaration.span, true).first->second &= leaves(host, variable);
    if (isRegistered(host, variable))
      registerVariable(host, variable);
    else if (isUsedByHost(host.program, variable))
      refuse(host, variable, variable.declarations.front(),
             "is used by the host, but is a template's or a function's own");
    if (!variable.function && !isTemplate(host, variable) && !leaves(host, variable))
      keepToSource(host, variable);
  }
  for (const auto &[statement, goes] : isLeaving)
    if (goes)
      host.moveToKernels(statement);
}

} // namespace opencuda::migrate::opencl
