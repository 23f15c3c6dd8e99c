// Hands device functions what they need, as their first parameters.
#include "tools/migrate/sycl/Context.h"
#include "tools/migrate/sycl/VariableTypes.h"

#include <llvm/ADT/StringExtras.h>

namespace opencuda::migrate::sycl {
namespace {

using Side = Function::Side;

std::vector<std::string> parametersOf(const Plan &plan, FunctionId id) {
  const FunctionPlan &function = plan.functions[id];
  std::vector<std::string> parameters;
  if (function.needs.item)
    parameters.push_back(plan.itemType(id) + " " + plan.item);
  if (function.needs.dynamicMemory && plan.passesDynamicMemory)
    parameters.push_back("const opencuda::dynamic_accessor &" + plan.dynamicMemory);
  for (const VariableId variable : function.needs.variables)
    parameters.push_back(referenceFrom(function.types.at(variable), function.names.at(variable)));
  return parameters;
}

/// What `callee` needs, by the names that it has in `caller`.
std::vector<std::string> argumentsFor(const Plan &plan, FunctionId callee, FunctionId caller) {
  const Needs &needs = plan.functions[callee].needs;
  std::vector<std::string> arguments;
  if (needs.item)
    arguments.push_back(plan.item);
  if (needs.dynamicMemory && plan.passesDynamicMemory)
    arguments.push_back(plan.dynamicMemory);
  for (const VariableId variable : needs.variables)
    arguments.push_back(plan.of(caller).names.at(variable));
  return arguments;
}

/// By reference, since `[=]` would copy an array that was a global.
void addCaptures(Context &context, FunctionId lambda) {
  const Span span = definitionOf(context.program.functions[lambda])->span;
  const StringRef text = context.program.text(span);
  const unsigned end = partnerOf(text, 0).value_or(0);
  const StringRef captures = text.slice(1, end).trim();
  const std::vector<std::string> names = argumentsFor(context.plan, lambda, lambda);
  if (names.empty() || end == 0 || captures.split(',').first.trim() == "&")
    return;
  context.rewriter.insertBefore({span.file, span.begin + end, span.begin + end + 1},
                                (captures.empty() ? "&" : ", &") + llvm::join(names, ", &"));
}

void findOwnItem(Context &context, FunctionId id) {
  const Function::Declaration &definition = *definitionOf(context.program.functions[id]);
  const Span place{definition.span.file, definition.body.begin, definition.body.begin + 1};
  const FunctionPlan &plan = context.plan.of(id);
  if (plan.isFlat)
    return context.refuse(place, "nd_item",
                          "this function cannot be handed the nd_item, which it needs in a kernel "
                          "that has sub-groups and several dimensions");
  context.useExtension(place, "nd_item", "this function cannot be given another parameter");
  const std::string query = "opencuda::this_item<" + std::to_string(plan.dimensions) + ">()";
  // A constructor's initialisers come before its body.
  for (const Use *use : usesIn(context.program, {place.file, definition.span.begin, place.begin}))
    if (use->kind == Use::Kind::Builtin) {
      context.rewriter.insertBefore(use->span, "[](auto " + context.plan.item + ") { return ");
      context.rewriter.insertAfter(use->span, "; }(" + query + ")");
    }
  std::vector<std::string> &prologue = context.prologues[id];
  prologue.insert(prologue.begin(), "const auto " + context.plan.item + " = " + query + ";");
}

void addPrologue(Context &context, FunctionId id) {
  const Span body = definitionOf(context.program.functions[id])->body;
  const StringRef inside = context.program.text(body).drop_front();
  const StringRef code = inside.ltrim(" \t\r\n\\");
  const bool isOnOneLine = !inside.drop_back(code.size()).contains('\n') || code.starts_with("#");
  const unsigned first = body.end - code.size();
  std::vector<std::string> &statements = context.prologues[id];
  if (isOnOneLine)
    context.rewriter.insertAfter({body.file, body.begin, body.begin + 1},
                                 " " + llvm::join(statements, " "));
  else
    context.rewriter.insertBefore({body.file, first - 1, first},
                                  " " + llvm::join(statements, "\n") + "\n");
}

/// Whether a source other than the one that defines it may call it from a kernel.
bool isCalledAcrossSources(const CudaProgram &program, const Function &function) {
  const Function::Declaration *definition = definitionOf(function);
  return (function.side == Side::Device || function.side == Side::HostDevice) &&
         (!definition || (program.files[definition->span.file].kind != File::Kind::Header &&
                          (!function.isLocalToSource || function.isTemplate) &&
                          llvm::any_of(function.declarations, [&](const auto &declaration) {
                            return declaration.span.file != definition->span.file;
                          })));
}

void markExternal(Context &context, const Function::Declaration &declaration) {
  const std::vector<const Use *> uses = usesIn(context.program, declaration.span);
  const auto attribute =
      llvm::find_if(uses, [](const Use *use) { return use->name == "__device__"; });
  context.rewriter.insertBefore(attribute == uses.end() ? declaration.span : (*attribute)->span,
                                "SYCL_EXTERNAL ");
}

} // namespace

void prependToList(Context &context, Span span, StringRef items) {
  const StringRef text = context.program.text(span);
  const std::optional<size_t> open =
      text.ends_with(")") ? partnerOf(text, text.size() - 1) : std::nullopt;
  if (!open)
    return context.refuse(span, "macro",
                          "a macro puts this list together, so it cannot be given what SYCL needs");
  const unsigned begin = span.begin + *open;
  const std::string inside = withoutComments(text.slice(*open + 1, text.size() - 1));
  const StringRef rest = StringRef(inside).trim();
  if (rest == "void")
    context.rewriter.replace({span.file, begin, span.end}, "(" + items + ")");
  else if (rest == "__VA_ARGS__")
    context.rewriter.replace({span.file, begin, begin + 1}, "(" + items + " __VA_OPT__(, ) ");
  else
    context.rewriter.replace({span.file, begin, begin + 1}, "(" + items +
                                                                (rest.empty()         ? ""
                                                                 : isspace(inside[0]) ? ","
                                                                                      : ", "));
}

void translateFunctions(Context &context) {
  const CudaProgram &program = context.program;
  const Plan &plan = context.plan;
  for (const auto &[id, function] : llvm::enumerate(program.functions)) {
    const FunctionPlan &own = plan.functions[id];
    const std::string parameters =
        own.takesArguments ? llvm::join(parametersOf(plan, id), ", ") : "";
    for (const Function::Declaration &declaration : function.declarations) {
      if (!parameters.empty())
        prependToList(context, declaration.parameterList, parameters);
      if (isCalledAcrossSources(program, function) && !declaration.isInstantiation)
        markExternal(context, declaration);
    }
    for (const auto &[callee, call] : function.calls)
      if (function.side != Side::Host && plan.functions[callee].takesArguments)
        if (const auto arguments = argumentsFor(plan, callee, id); !arguments.empty())
          prependToList(context, call.span, llvm::join(arguments, ", "));
    if (function.side == Side::Kernel || !definitionOf(function))
      continue;
    if (own.owner != id)
      addCaptures(context, id);
    else if (own.needs.item && !own.takesArguments)
      findOwnItem(context, id);
    if (!context.prologues[id].empty())
      addPrologue(context, id);
  }
}

} // namespace opencuda::migrate::sycl
