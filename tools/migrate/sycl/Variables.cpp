// Shared memory becomes local accessors, and a device variable a reference to USM.
#include "tools/migrate/model/DeviceTypes.h"
#include "tools/migrate/sycl/Context.h"
#include "tools/migrate/sycl/VariableTypes.h"

#include <llvm/ADT/StringExtras.h>

namespace opencuda::migrate::sycl {
namespace {

using device::Space;
using Side = Function::Side;

constexpr StringRef cannotBePassed = "it cannot be handed to every function that needs it";

unsigned alignmentOf(const Variable &variable) {
  return variable.instances.empty() ? 0 : variable.instances[0]->alignment;
}

/// What one element of an open array is: "float", or "float[4]".
std::string rowTypeOf(const CudaProgram &program, const Variable &variable) {
  const std::string declarator = declaratorOf(program, variable);
  const auto [element, extents] = StringRef(declarator).split(namePlace);
  return (element.rtrim() + extents.split(']').second).str();
}

/// Whether its kernel can use an accessor in its place, with no other change.
bool isPlainAccessor(const Context &context, VariableId id) {
  const CudaProgram &program = context.program;
  const Variable &variable = program.variables[id];
  if (!variable.function || program.functions[*variable.function].side != Side::Kernel ||
      context.plan.storage[id] != Storage::Passed || !isOnlySubscripted(program, variable) ||
      alignmentOf(variable) != 0 || mentions(variable.elementType, "volatile"))
    return false;
  const StringRef extents = program.text(declarationOf(variable).extents);
  const StringRef body = program.text(definitionOf(program.functions[*variable.function])->body);
  if (variable.space == Space::Shared)
    return extents.count('[') <= 3 &&
           context.plan.of(*variable.function).names.at(id) == unqualified(variable.name);
  // All arrays of that kind start at one address.
  const std::set<FunctionId> callees = withCallees(program, *variable.function);
  return extents.count('[') == 1 && llvm::count(wordsOf(body), "extern") == 1 &&
         llvm::none_of(program.variables, [&](const Variable &other) {
           return &other != &variable && other.space == Space::DynamicShared &&
                  llvm::any_of(other.references, [&](const Variable::Reference &reference) {
                    return reference.function && callees.contains(*reference.function);
                  });
         });
}

std::string accessorName(const Context &context, FunctionId kernel, VariableId id) {
  return unusedName(context.program, kernel, context.plan.of(kernel).names.at(id) + "_local");
}

std::string bindToAccessor(const Context &context, FunctionId kernel, VariableId id) {
  const FunctionPlan &plan = context.plan.of(kernel);
  const std::string &name = plan.names.at(id), &type = plan.types.at(id);
  return (mentions(type, "volatile") ? referenceFrom(type, name) : "auto &" + name) + " = " +
         accessorName(context, kernel, id) +
         (alignmentOf(context.program.variables[id]) ? "[0].value;" : "[0];");
}

std::string bindToDynamicMemory(Context &context, VariableId id, Span place) {
  const Variable &variable = context.program.variables[id];
  const std::string start = "auto *" + unqualified(variable.name).str() + " = opencuda::",
                    type = rowTypeOf(context.program, variable);
  if (context.plan.storage[id] == Storage::Passed)
    return start + "pointer_to<" + type + ">(" + context.plan.dynamicMemory + ");";
  context.useExtension(place, "dynamic shared memory", cannotBePassed);
  return start + "scratch_memory<" + type + ">();";
}

/// What stands in place of the declaration; empty for nothing.
std::string declareLocalMemory(Context &context, VariableId id) {
  const CudaProgram &program = context.program;
  const Variable &variable = program.variables[id];
  const Span place = declarationOf(variable).name;
  const std::string name = unqualified(variable.name).str();
  if (isPlainAccessor(context, id))
    return {};
  if (variable.space == Space::DynamicShared && variable.function)
    return bindToDynamicMemory(context, id, place);
  if (variable.space == Space::Shared && context.plan.storage[id] == Storage::Passed)
    return variable.function && program.functions[*variable.function].side == Side::Kernel
               ? bindToAccessor(context, *variable.function, id)
               : "";
  const auto bindToStatic = [&](const std::string &tag) {
    context.useExtension(place, name, cannotBePassed);
    return "auto &" + name + " = opencuda::static_local<" +
           typeFrom(declaratorOf(program, variable)) + ", " + tag + ">();";
  };
  if (variable.function)
    return bindToStatic("struct " + name + "_tag");

  // Each function that names a global one declares it for itself.
  std::set<FunctionId> users;
  for (const Variable::Reference &reference : variable.references)
    if (reference.function &&
        users.insert(context.plan.functions[*reference.function].owner).second)
      context.prologues[context.plan.functions[*reference.function].owner].push_back(
          variable.space == Space::Shared ? bindToStatic(variable.name + "_tag")
                                          : bindToDynamicMemory(context, id, reference.span));
  return variable.space == Space::Shared ? "struct " + name + "_tag;" : "";
}

std::string declareGlobal(const Context &context, const Variable &variable,
                          const Variable::Declaration &declaration) {
  const CudaProgram &program = context.program;
  const std::string declarator = declaratorOf(program, variable);
  const StringRef name = program.text(declaration.name);
  if (!declaration.isDefinition)
    return "extern " + referenceFrom(declarator, name) + ";";
  return (mentions(program.text(declaration.span), "static") ? "static auto &" : "auto &") +
         name.str() + " = opencuda::" + (variable.space == Space::Managed ? "managed" : "device") +
         "_variable<" + typeFrom(declarator) + ">(" +
         context.rewriter.text(declaration.initialiser) + ");";
}

std::string declarePublished(Context &context, const Variable &variable) {
  const CudaProgram &program = context.program;
  const Variable::Declaration &declaration = declarationOf(variable);
  context.useExtension(declaration.name, "the address of " + variable.name, cannotBePassed);
  for (const Variable::Reference &reference : variable.references)
    if (reference.function && program.functions[*reference.function].side != Side::Host)
      context.rewriter.replace(reference.span, "(*$0_address.get())", reference.span);
  return declareGlobal(context, variable, declaration) + "\nstatic opencuda::global_address<" +
         typeFrom(declaratorOf(program, variable)) + "> " + unqualified(variable.name).str() +
         "_address;";
}

void warnOfSeveralDevices(Context &context) {
  const CudaProgram &program = context.program;
  if (llvm::all_of(program.variables, [&](const Variable &variable) {
        return isLocalMemory(variable) || isReadOnlyTable(program, variable) ||
               variable.space == Space::Managed;
      }))
    return;
  for (const Use &use : program.uses)
    if (use.name == "cudaSetDevice" && isLive(program, use) && hasPlainCall(use) &&
        use.call->arguments[0].value != 0)
      context.rewriter.warn(
          use.span, use.name,
          "device variables exist only on the first device, whichever cudaSetDevice selects");
}

void renameReferences(Context &context, VariableId id) {
  for (const Variable::Reference &reference : context.program.variables[id].references) {
    if (!reference.function)
      continue;
    const auto &names = context.plan.of(*reference.function).names;
    if (names.contains(id) && names.at(id) != context.program.text(reference.span))
      context.rewriter.replace(reference.span, names.at(id));
  }
}

/// "(TILE, " or "({TILE, TILE + 1}, ", after the dimensions.
std::string plainAccessor(const Context &context, const Variable &variable) {
  const std::string declarator = declaratorOf(context.program, variable);
  const auto [spaced, extents] = StringRef(declarator).split(namePlace);
  const std::string element = spaced.rtrim().str();
  std::vector<std::string> sizes;
  for (StringRef rest = extents; rest.starts_with("[");) {
    const size_t end = *partnerOf(rest, 0);
    sizes.push_back(rest.slice(1, end).str());
    rest = rest.substr(end + 1);
  }
  const std::string size = variable.space == Space::DynamicShared
                               ? context.plan.launch + ".local_count<" + element + ">()"
                           : sizes.size() == 1 ? sizes[0]
                                               : "{" + llvm::join(sizes, ", ") + "}";
  return "sycl::local_accessor<" + element +
         (sizes.size() > 1 ? ", " + std::to_string(sizes.size()) : "") + "> " +
         unqualified(variable.name).str() + "(" + size + ", " + context.plan.handler + ");";
}

/// The comments of a declaration that has its lines to itself: above it, and after it.
std::pair<Span, Span> commentsOf(const CudaProgram &program, Span declaration) {
  const StringRef text = program.files[declaration.file].text;
  Span above{declaration.file, declaration.begin, declaration.begin};
  const auto lineStart = [&](size_t offset) { return text.rfind('\n', offset) + 1; };
  for (size_t start = lineStart(above.begin);
       start > 0 && text.slice(start, above.begin).trim().empty(); start = lineStart(above.begin)) {
    const StringRef line = text.slice(lineStart(start - 1), start).ltrim();
    if (!line.starts_with("//"))
      break;
    above.begin = line.data() - text.data();
  }
  const StringRef rest = text.substr(declaration.end).split('\n').first.rtrim();
  return {above,
          {declaration.file, declaration.end,
           unsigned(declaration.end + (rest.ltrim().starts_with("//") ? rest.size() : 0))}};
}

void providePlainAccessor(Context &context, const Variable &variable, KernelMemory &memory) {
  const Span declaration = withSemicolon(context.program, declarationOf(variable).span);
  const auto [above, after] = commentsOf(context.program, declaration);
  const bool isFirst = llvm::none_of(context.program.variables, [&](const Variable &other) {
    return declarationOf(other).span == declarationOf(variable).span &&
           declarationOf(other).name < declarationOf(variable).name;
  });
  for (const StringRef line : llvm::split(context.program.text(above), '\n'))
    if (isFirst && !line.trim().empty())
      memory.accessors.push_back(line.trim().str());
  memory.accessorNames.push_back(unqualified(variable.name).str());
  memory.accessors.push_back(plainAccessor(context, variable) +
                             (isFirst ? context.program.text(after).str() : ""));
}

void provideLocalMemory(Context &context, FunctionId kernel, VariableId id, KernelMemory &memory) {
  const Variable &variable = context.program.variables[id];
  std::string type = typeFrom(context.plan.of(kernel).types.at(id));
  if (const size_t at = type.find("volatile "); at != std::string::npos)
    type.erase(at, StringRef("volatile ").size());
  if (const unsigned alignment = alignmentOf(variable))
    type = "opencuda::aligned<" + type + ", " + std::to_string(alignment) + ">";
  memory.accessors.push_back("sycl::local_accessor<" + type + "> " +
                             accessorName(context, kernel, id) + "(1, " + context.plan.handler +
                             ");");
  memory.accessorNames.push_back(accessorName(context, kernel, id));
  if (variable.function != kernel)
    context.prologues[kernel].push_back(bindToAccessor(context, kernel, id));
}

void provideGlobal(Context &context, FunctionId kernel, VariableId id, KernelMemory &memory) {
  const CudaProgram &program = context.program;
  const Variable &variable = program.variables[id];
  const FunctionPlan &plan = context.plan.of(kernel);
  const Span place = definitionOf(program.functions[kernel])->span;
  if (llvm::none_of(variable.declarations, [&](const Variable::Declaration &declaration) {
        return declaration.span.file == place.file
                   ? declaration.span.begin < place.begin
                   : program.files[declaration.span.file].kind == File::Kind::Header;
      }))
    memory.beforeSubmit.push_back("extern " + referenceFrom(plan.types.at(id), variable.name) +
                                  ";");
  const std::string pointer = unusedName(program, kernel, plan.names.at(id) + "_ptr");
  const bool isHidden = plan.names.at(id) != unqualified(variable.name);
  memory.captures.push_back(pointer + " = &" + (isHidden ? "::" : "") + variable.name);
  context.prologues[kernel].push_back("auto &" + plan.names.at(id) + " = *" + pointer + ";");
}

} // namespace

void translateVariables(Context &context) {
  const CudaProgram &program = context.program;
  warnOfSeveralDevices(context);
  // One statement may declare several.
  std::map<Span, std::map<Span, std::string>> statements;
  std::set<Span> moved;
  for (const auto &[id, variable] : llvm::enumerate(program.variables)) {
    const Variable::Declaration &first = declarationOf(variable);
    if (context.plan.storage[id] == Storage::Impossible) {
      context.refuseAndBreak(first.name, variable.name,
                             "SYCL has no globals on the device, and " + variable.name +
                                 " cannot be handed to every function that needs it");
    } else if (context.plan.storage[id] == Storage::Constant) {
      if (!mentions(variable.elementType, "const"))
        context.rewriter.insertAfter(usesIn(program, first.span).front()->span, "const");
    } else {
      for (const Variable::Declaration &declaration : variable.declarations)
        statements[withSemicolon(program, declaration.span)][declaration.name] =
            isLocalMemory(variable) ? declareLocalMemory(context, id)
            : context.plan.storage[id] == Storage::Extension
                ? declarePublished(context, variable)
                : declareGlobal(context, variable, declaration);
      if (isPlainAccessor(context, id))
        moved.insert(withSemicolon(program, first.span));
      renameReferences(context, id);
    }
  }
  for (const auto &[span, declarations] : statements) {
    std::string lines;
    for (const std::string &line : llvm::make_second_range(declarations))
      lines += (lines.empty() || line.empty() ? "" : "\n") + line;
    const auto [above, after] = commentsOf(program, span);
    if (!lines.empty())
      context.rewriter.replace(span, escaped(lines));
    else
      context.rewriter.remove(moved.contains(span) ? Span{span.file, above.begin, after.end}
                                                   : span);
  }
}

KernelMemory provideMemory(Context &context, FunctionId kernel) {
  const CudaProgram &program = context.program;
  const Needs &needs = context.plan.of(kernel).needs;
  KernelMemory memory;
  std::set<Span> prerequisites;
  bool needsDynamicAccessor = needs.dynamicMemory && context.plan.passesDynamicMemory;
  for (const auto &[id, variable] : llvm::enumerate(program.variables)) {
    const bool isPlain = variable.function == kernel && isPlainAccessor(context, id);
    if (!isPlain && !needs.variables.contains(id))
      continue;
    if (variable.function == kernel)
      for (const Span statement : prerequisitesOf(program, variable))
        prerequisites.insert(statement);
    needsDynamicAccessor &= variable.space != Space::DynamicShared;
    if (isPlain)
      providePlainAccessor(context, variable, memory);
    else if (isLocalMemory(variable))
      provideLocalMemory(context, kernel, id, memory);
    else
      provideGlobal(context, kernel, id, memory);
  }
  for (const VariableId id : context.plan.of(kernel).published)
    memory.beforeSubmit.push_back("opencuda::publish(" + program.variables[id].name + "_address, " +
                                  program.variables[id].name + ");");
  if (needsDynamicAccessor) {
    memory.accessors.push_back("opencuda::dynamic_accessor " + context.plan.dynamicMemory + "(" +
                               context.plan.launch + ".local_count(), " + context.plan.handler +
                               ");");
    memory.accessorNames.push_back(context.plan.dynamicMemory);
  }
  for (const Span statement : prerequisites) {
    const Span whole{statement.file, statement.begin, commentsOf(program, statement).second.end};
    memory.beforeSubmit.push_back(context.rewriter.text(whole));
    context.rewriter.remove(whole);
  }
  return memory;
}

} // namespace opencuda::migrate::sycl
