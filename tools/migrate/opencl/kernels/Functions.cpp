#include "tools/migrate/opencl/kernels/Functions.h"

#include "tools/migrate/opencl/kernels/Layout.h"
#include "tools/migrate/opencl/kernels/Statements.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace opencuda::migrate::opencl {
namespace {

using device::Expression;
using device::Statement;
using device::Type;

/// The greatest that a cast assumes, in a kernel or in what it calls.
uint64_t alignmentAssumedIn(const device::Function &kernel) {
  uint64_t assumed = 0;
  for (const device::Function *function : reachableFrom(kernel))
    forEachExpression(function->body, [&](const Expression &each) {
      assumed = std::max(assumed, alignmentAssumedBy(each));
    });
  return assumed;
}

bool holdsPointerOrBool(const Type &whole) {
  const Type &type = innermostElement(whole);
  return isPointer(type) || type.kind == Type::Kind::Bool ||
         (type.record && llvm::any_of(type.record->fields, [](const auto &field) {
            return holdsPointerOrBool(field.type);
          }));
}

class FunctionPrinter {
public:
  FunctionPrinter(FileScope &file, const Instance &instance)
      : function_(*instance.function), declarations_(file.declarations), scope_(file, instance),
        localAlignment_(function_.isKernel ? alignmentAssumedIn(function_) : 0),
        statements_(scope_, localAlignment_) {}

  PrintedFunction print() {

    for (const device::Variable *parameter : function_.parameters)
      addParameter(parameter->type, scope_.spacesOf(*parameter), *parameter);
    addHiddenParameters();
    const std::string signature = scope_.file.functions.at(scope_.instance) + "(" +
                                  (parameters_.empty() ? "void" : llvm::join(parameters_, ", ")) +
                                  ")";
    std::string text = scope_.takeComments(function_.place);
    text += function_.isKernel ? "__kernel " : "";
    text += declarations_.declare(unqualified(function_.result),
                                  scope_.file.inference.resultOf(scope_.instance), signature);
    text += " {\n" + prologue_ + (prologue_.empty() ? "" : "\n");
    text += statements_.print(function_.body) + "}\n";
    return {std::move(text), scope_.notes(), std::move(hidden_)};
  }

private:
  /// A kernel takes what OpenCL C forbids in another form, and converts it first.
  void addParameter(Type type, const Spaces &spaces, const device::Variable &variable) {
    const std::string &name = scope_.nameOf(variable);
    if (function_.isKernel && type.alias == "size_t")
      type.alias.clear();
    const std::string declaration = declarations_.declare(
        type, spaces, (variable.isRestrict && isPointer(type) ? "restrict " : "") + name);
    const bool isAllowed =
        isPointer(type) ? !isPointer(innermostElement(type.element())) : !holdsPointerOrBool(type);
    if (!function_.isKernel || isAllowed)
      return parameters_.push_back(declaration);
    if (type.kind == Type::Kind::Bool && !variable.isChanged)
      return parameters_.push_back("uchar " + name);

    std::string given = scope_.newName(name + "_arg");
    if (type.record) {
      parameters_.push_back(declarations_.bytesOf(*type.record) + " " + given);
      given =
          llvm::formatv("UNPACK({0}, {1})", declarations_.declare(recordType(*type.record)), given);
    } else {
      parameters_.push_back(declarations_.declare(isPointer(type) ? pointerTo(device::voidType())
                                                                  : device::unsignedType(8),
                                                  spaces, given));
    }
    prologue_ += declaration + " = " + given + ";\n";
  }

  void addHiddenParameters() {
    std::vector<const device::Variable *> dynamic;
    for (const device::Variable *variable : scope_.needs.variables) {
      checkVariable(*variable);
      if (function_.isKernel && variable->space == device::Space::DynamicShared) {
        dynamic.push_back(variable);
      } else if (scope_.isHandedIn(*variable)) {
        addParameter(pointerFor(*variable), spacesFor(*variable), *variable);
        hidden_.push_back({HiddenParameter::Kind::Variable, variable});
      } else if (!scope_.staysInPlace(*variable)) {
        prologue_ +=
            withComments(commentsOn(*variable), statements_.declare(*variable, nullptr) + ";\n");
      }
    }
    if (!dynamic.empty())
      addDynamicShared(dynamic);
    if (scope_.needs.asserts) {
      parameters_.push_back("__global int *" + AssertFlag.str());
      hidden_.push_back({HiddenParameter::Kind::AssertFlag});
    }
  }

  /// Every extern __shared__ array starts at the same address. A parameter is only as aligned as
  /// its type asks.
  void addDynamicShared(llvm::ArrayRef<const device::Variable *> variables) {
    hidden_.push_back({HiddenParameter::Kind::DynamicShared});
    const device::Variable &first = *variables.front();
    if (variables.size() == 1 &&
        std::max<uint64_t>(localAlignment_, first.alignment) <= alignmentOf(first.type)) {
      addParameter(pointerFor(first), spacesFor(first), first);
      device::Comments comments = commentsOn(first);
      if (!comments.after.empty())
        comments.before.push_back(comments.after);
      if (!comments.before.empty())
        parameters_.back().insert(0, "\n" + llvm::join(comments.before, "\n") + "\n");
      return;
    }
    const std::string memory = scope_.newName("dynamicShared");
    parameters_.push_back("__local float4 *" + memory);
    for (const device::Variable *variable : variables) {
      const Type type = pointerFor(*variable);
      const Spaces spaces = spacesFor(*variable);
      prologue_ +=
          withComments(commentsOn(*variable),
                       llvm::formatv("{0} = ({1}){2};\n",
                                     declarations_.declare(type, spaces, scope_.nameOf(*variable)),
                                     declarations_.declare(type, spaces), memory)
                           .str());
    }
  }

  void checkVariable(const device::Variable &variable) {

    // The host cannot know an address of the device's.
    const auto isUnknown = [](const Expression &each) {
      return each.variable || each.kind == Expression::Kind::Unsupported ||
             (each.kind == Expression::Kind::String && isPointer(each.type));
    };
    if (function_.isKernel && variable.initialiser &&
        anyExpression(*variable.initialiser, isUnknown))
      scope_.add({Note::Kind::Todo, variable.place, variable.name,
                  "the first value of " + variable.name + " has no translation to OpenCL"});
  }

  static Type pointerFor(const device::Variable &variable) {
    const Type &type = variable.type;
    Type target = isArray(type) ? type.element() : type;
    target.isConst |= type.isConst;
    target.isVolatile |= type.isVolatile;
    return pointerTo(std::move(target));
  }

  Spaces spacesFor(const device::Variable &variable) const {
    Spaces spaces = scope_.spacesOf(variable);
    spaces.insert(spaces.begin(), scope_.file.storage.spaceOf(variable));
    return spaces;
  }

  /// They move with its declaration.
  device::Comments commentsOn(const device::Variable &variable) const {
    device::Comments comments = variable.comments;
    for (const device::Function *function : reachableFrom(function_))
      forEachStatement(function->body, [&](const Statement &statement) {
        if (statement.variable == &variable)
          comments = statement.comments;
      });
    return comments;
  }

  const device::Function &function_;
  Declarations &declarations_;
  FunctionScope scope_;
  uint64_t localAlignment_;
  StatementPrinter statements_;
  std::vector<std::string> parameters_;
  std::vector<HiddenParameter> hidden_;
  std::string prologue_;
};

} // namespace

PrintedFunction printFunction(FileScope &file, const Instance &instance) {
  return FunctionPrinter(file, instance).print();
}

} // namespace opencuda::migrate::opencl
