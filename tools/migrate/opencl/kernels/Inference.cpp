#include "tools/migrate/opencl/kernels/Inference.h"

#include "tools/migrate/model/DeviceQueries.h"
#include "tools/migrate/opencl/kernels/Literals.h"

#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/SaveAndRestore.h>

namespace opencuda::migrate::opencl {
namespace {

using device::Expression;
using device::Statement;
using device::Type;
using Kind = Expression::Kind;

constexpr unsigned KnownSpaces = 4;

std::vector<unsigned> allIn(AddressSpace space, const Type &type) {
  return std::vector<unsigned>(countPointers(type), unsigned(space));
}

} // namespace

bool mayCompareTwoSpaces(const Expression &operation) {
  return (operation.text == "==" || operation.text == "!=") &&
         isPointer(operation.operands[0].type) &&
         llvm::none_of(operation.operands, [](const Expression &each) {
           return withoutCasts(each).kind == Kind::Literal || hasSideEffects(each);
         });
}

Inference::Inference(const Storage &storage) : storage_(storage) {
  for (Slot slot = 0; slot < KnownSpaces; ++slot)
    nodes_.push_back({slot, true});
}

Inference::Slot Inference::rootOf(Slot slot) const {
  while (nodes_[slot].parent != slot)
    slot = nodes_[slot].parent;
  return slot;
}

Inference::Slots Inference::fresh(const Type &type, bool isPinned) {
  Slots slots(countPointers(type));
  for (Slot &slot : slots) {
    slot = nodes_.size();
    nodes_.push_back({slot, isPinned});
  }
  return slots;
}

void Inference::unify(llvm::ArrayRef<Slot> left, llvm::ArrayRef<Slot> right, const Expression &at) {
  for (const auto [one, other] : llvm::zip(left, right)) {
    const auto [low, high] = std::minmax({rootOf(one), rootOf(other)});
    if (high >= KnownSpaces) {
      nodes_[high].parent = low;
      nodes_[low].isPinned |= nodes_[high].isPinned;
    } else if (low != high) {
      hasConflictWithConstant_ |= AddressSpace(high) == AddressSpace::Constant;
      notes_[&at] = {Note::Kind::Todo, at.place, "pointer into two address spaces",
                     llvm::formatv("one pointer holds both {0} and {1} addresses, and OpenCL C "
                                   "1.2 has no generic address space",
                                   nameOf(AddressSpace(low)), nameOf(AddressSpace(high)))};
    }
  }
}

Instance Inference::addKernel(const device::Function &kernel) {
  return {&kernel, Spaces(solve(kernel).signature.size(), AddressSpace::Global)};
}

const Inference::Solution &Inference::solve(const device::Function &function) {
  const auto [entry, isNew] = solutions_.try_emplace(&function);
  Solution &solution = entry->second;
  if (!isNew)
    return solution;
  const llvm::SaveAndRestore enter(current_, &solution);
  for (const device::Variable *parameter : function.parameters) {
    if (function.isKernel)
      solution.variables[parameter] = allIn(AddressSpace::Global, parameter->type);
    llvm::append_range(solution.signature, slotsOf(*parameter));
  }
  solution.result = fresh(function.result);
  llvm::append_range(solution.signature, solution.result);
  forEachStatement(function.body, [&](const Statement &statement) { solve(statement); });
  solution.isComplete = true;
  return solution;
}

void Inference::solve(const Statement &statement) {
  for (const auto *part : {&statement.value, &statement.step})
    if (*part)
      forEachExpression(**part, [&](const Expression &each) { values_[&each] = infer(each); });
  const Slots target = statement.variable                          ? slotsOf(*statement.variable)
                       : statement.kind == Statement::Kind::Return ? current_->result
                                                                   : Slots();
  if (statement.value) {
    unify(target, values_[&*statement.value], *statement.value);
    trackAddress(statement.variable, *statement.value);
  }
}

Inference::Slots Inference::slotsOf(const device::Variable &variable) {
  const bool isPrivate = variable.space == device::Space::Private;
  const auto [entry, isNew] = (isPrivate ? current_->variables : statics_).try_emplace(&variable);
  if (!isNew)
    return entry->second;
  if (isPrivate || isShared(variable))
    return entry->second = fresh(variable.type, !isPrivate);
  // The host stores global pointers, and a table can only point to strings.
  return entry->second =
             allIn(storage_.isTable(variable) ? AddressSpace::Constant : AddressSpace::Global,
                   variable.type);
}

/// Its operands have been inferred.
Inference::Slots Inference::infer(const Expression &expression) {
  const auto operand = [&](size_t index) { return values_[&expression.operands[index]]; };
  switch (expression.kind) {
  case Kind::String:
    return allIn(AddressSpace::Constant, expression.type);
  case Kind::Variable:
    return slotsOf(*expression.variable);
  case Kind::Binary:
    if (expression.text == "," || !isPointer(expression.operands[0].type))
      return countPointers(expression.type) ? operand(1) : Slots();
    if (!mayCompareTwoSpaces(expression))
      unify(operand(0), operand(1), expression);
    return isPointer(expression.type) ? operand(0) : Slots();
  case Kind::Assign:
    unify(operand(0), operand(1), expression);
    trackAddress(expression.operands[0].variable, expression.operands[1]);
    return operand(0);
  case Kind::Prefix:
  case Kind::Postfix:
    return operand(0);
  case Kind::Conditional:
    unify(operand(1), operand(2), expression);
    return operand(1);
  case Kind::Cast:
    return inferCast(expression);
  case Kind::Member: {
    const device::Record *record = expression.operands[0].type.record;
    return record ? partOf(operand(0), *record, *findField(*record, expression.text)) : Slots();
  }
  case Kind::Index:
  case Kind::Dereference:
    return llvm::ArrayRef(values_[&expression.operands[0]])
        .drop_front(isPointer(expression.operands[0].type));
  case Kind::AddressOf:
    return addressOf(expression.operands[0]);
  case Kind::Call:
    return inferCall(expression);
  case Kind::Aggregate:
    return inferAggregate(expression);
  case Kind::Intrinsic: // memcpy and memset return their first operand.
    if (!expression.operands.empty() && isSameType(expression.type, expression.operands[0].type))
      return operand(0);
    [[fallthrough]];
  default:
    return fresh(expression.type);
  }
}

Inference::Slots Inference::inferCall(const Expression &call) {
  const Solution &callee = solve(*call.function);
  if (!callee.isComplete) {
    notes_[&call] = {Note::Kind::Todo, call.place, "recursion",
                     call.function->cxxName + " is recursive, which OpenCL C does not allow"};
    return fresh(call.type);
  }
  std::map<Slot, Slot> copies;
  Slots signature;
  for (const Slot slot : callee.signature) {
    const Slot root = rootOf(slot);
    if (!copies.contains(root))
      copies[root] = nodes_[root].isPinned ? root : fresh(pointerTo(device::voidType())).front();
    signature.push_back(copies[root]);
  }
  Slots arguments;
  for (const Expression &argument : call.operands)
    llvm::append_range(arguments, values_[&argument]);
  unify(signature, arguments, call);
  calls_[&call] = signature;
  return llvm::ArrayRef(signature).take_back(callee.result.size());
}

Inference::Slots Inference::inferAggregate(const Expression &aggregate) {
  Slots whole = fresh(aggregate.type);
  const device::Record *record = aggregate.type.record;
  for (const auto [index, part] : llvm::enumerate(aggregate.operands))
    unify(record ? partOf(whole, *record, record->fields[index]) : whole, values_[&part], part);
  return whole;
}

Inference::Slots Inference::inferCast(const Expression &cast) {
  const Expression &from = cast.operands[0];
  if (!isPointer(cast.type))
    return isSameType(cast.type, from.type) ? values_[&from] : Slots();
  Slots to = allIn(AddressSpace::Global, cast.type);
  if (from.kind == Kind::Literal && from.integer == 0)
    return fresh(cast.type);
  if (!isPointer(from.type) && !isArray(from.type)) {
    if (const std::optional<Slot> origin = originOf(from))
      to.front() = *origin;
    else
      notes_[&cast] = {Note::Kind::Warning, cast.place, "pointer made of an integer",
                       "a pointer made of an integer is taken to point to global memory"};
    return to;
  }
  Slots source = isArray(from.type) ? addressOf(from) : values_[&from];
  if (isSameType(cast.type.element(), from.type.element()))
    return source;
  // Nothing tracks the pointers in memory that is seen as another type, so they must be global.
  to.front() = source.front();
  unify(llvm::ArrayRef(source).drop_front(), allIn(AddressSpace::Global, from.type), cast);
  return to;
}

Inference::Slots Inference::addressOf(const Expression &place) const {
  const Expression *whole = &place;
  while ((whole->kind == Kind::Member || whole->kind == Kind::Index) &&
         !isPointer(whole->operands[0].type))
    whole = &whole->operands[0];
  Slots slots = {Slot(AddressSpace::Private)};
  if (whole->kind == Kind::Variable)
    slots = {Slot(storage_.spaceOf(*whole->variable))};
  else if (whole->kind == Kind::String)
    slots = {Slot(AddressSpace::Constant)};
  else if (isPlace(*whole))
    slots = {values_.at(&whole->operands[0]).front()};
  llvm::append_range(slots, values_.at(&place));
  return slots;
}

std::optional<Inference::Slot> Inference::originOf(const Expression &integer) const {
  if (const auto found = current_->addresses.find(integer.variable);
      found != current_->addresses.end())
    return found->second;
  if (integer.kind == Kind::Cast && isPointer(integer.operands[0].type))
    return values_.at(&integer.operands[0]).front();
  if (integer.kind == Kind::Index || integer.kind == Kind::Member)
    return std::nullopt;
  for (const Expression &operand : integer.operands)
    if (const std::optional<Slot> origin = originOf(operand))
      return origin;
  return std::nullopt;
}

void Inference::trackAddress(const device::Variable *variable, const Expression &value) {
  if (!variable || variable->type.kind != Type::Kind::Integer || variable->type.bits != 64)
    return;
  if (const std::optional<Slot> origin = originOf(value))
    current_->addresses[variable] = *origin;
}

Spaces Inference::resolve(const Instance &in, const Slots &slots) const {
  const auto resolveOne = [&](Slot root) {
    if (root < KnownSpaces)
      return AddressSpace(root);
    for (const auto [open, space] : llvm::zip(solutions_.at(in.function).signature, in.signature))
      if (rootOf(open) == root)
        return space;
    return AddressSpace::Global;
  };
  Spaces spaces;
  for (const Slot slot : slots)
    spaces.push_back(resolveOne(rootOf(slot)));
  return spaces;
}

Spaces Inference::spacesOf(const Instance &in, const device::Variable &variable) const {
  const bool isPrivate = variable.space == device::Space::Private;
  const auto &known = isPrivate ? solutions_.at(in.function).variables : statics_;
  const auto found = known.find(&variable);
  return found == known.end() ? Spaces() : resolve(in, found->second);
}

Spaces Inference::spacesOf(const Instance &in, const Expression &expression) const {
  const auto found = values_.find(&expression);
  return found == values_.end() ? Spaces() : resolve(in, found->second);
}

Spaces Inference::resultOf(const Instance &in) const {
  return resolve(in, solutions_.at(in.function).result);
}

Instance Inference::calleeOf(const Instance &in, const Expression &call) const {
  const auto found = calls_.find(&call);
  if (found != calls_.end())
    return {call.function, resolve(in, found->second)};
  return {};
}

const Note *Inference::noteOn(const Expression &expression) const {
  const auto found = notes_.find(&expression);
  return found == notes_.end() ? nullptr : &found->second;
}

} // namespace opencuda::migrate::opencl
