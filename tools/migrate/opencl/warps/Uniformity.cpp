#include "tools/migrate/opencl/warps/Uniformity.h"

namespace opencuda::migrate::opencl {
namespace {

using namespace device;

/// Memory that others may be writing: kernels poll global flags without `volatile`. A race on
/// shared memory is a bug in CUDA too.
bool readsChangingMemory(const Expression &expression) {
  if (!isPlace(expression) || isArray(expression.type))
    return false;
  if (const Variable *variable = variableAt(expression))
    return variable->space == Space::Global || variable->space == Space::Managed ||
           (variable->space != Space::Private && innermostElement(variable->type).isVolatile);
  const Type &base = expression.operands[0].type;
  if (!isPointer(base))
    return readsChangingMemory(expression.operands[0]) || isArray(base);
  return !base.element().isConst || base.element().isVolatile;
}

/// Whether it may vary though its operands do not.
bool isSourceOfVariation(const Expression &expression) {
  if (expression.kind == Expression::Kind::Builtin)
    return expression.text.starts_with("threadIdx");
  if (const Collective *collective = findCollective(expression))
    return collective->isOfWarp && !collective->resultName.empty();
  if (expression.kind == Expression::Kind::Intrinsic)
    return expression.text != "__ldg" && expression.type.kind != Type::Kind::Void &&
           (expression.operands.empty() ||
            llvm::any_of(expression.operands, [](auto &each) { return isPointer(each.type); }));
  return readsChangingMemory(expression);
}

void add(Jumps &sum, const Statement &owner, Jumps inner) {
  sum.breaks |= inner.breaks && !isLoop(owner) && owner.kind != Statement::Kind::Switch;
  sum.continues |= inner.continues && !isLoop(owner);
  sum.returns |= inner.returns;
}

} // namespace

Jumps jumpsOutOf(llvm::ArrayRef<Statement> statements) {
  using enum Statement::Kind;
  Jumps sum;
  for (const Statement &each : statements) {
    add(sum, each, {each.kind == Break, each.kind == Continue, each.kind == Return});
    add(sum, each, jumpsOutOf(each.body));
    add(sum, each, jumpsOutOf(each.otherwise));
  }
  return sum;
}

Uniformity::Uniformity(const std::deque<Function> &functions)
    : functions_(functions), collectives_(functions, isCollective),
      sources_(functions, isSourceOfVariation) {
  for (const Function &function : functions)
    forEachExpression(function.body, [&](const Expression &e) { original_.insert(e.variable); });
}

bool Uniformity::varies(const Expression &expression) const {
  if (const Collective *collective = findCollective(expression);
      collective && !collective->isOfWarp)
    return false;
  return sources_.matches(expression) || varying_.contains(expression.variable) ||
         llvm::any_of(expression.operands, [&](const Expression &each) { return varies(each); });
}

bool Uniformity::hasDivergentCollective(const Expression &expression) const {
  return anyExpression(expression, [&](const Expression &each) {
    return collectives_.areChosenBy(each) && varies(each.operands[0]);
  });
}

bool Uniformity::diverges(const Statement &statement) const {
  const bool isSwitch = statement.kind == Statement::Kind::Switch;
  if (!isLoop(statement) && !isSwitch)
    return statement.kind == Statement::Kind::If && varies(*statement.value);
  if (statement.value && varies(*statement.value))
    return true;
  // A loop's head has no room for the statements that such a collective becomes.
  for (const auto *part : {&statement.value, &statement.step})
    if (!isSwitch && *part && hasDivergentCollective(**part))
      return true;
  if (collectives_.occurIn(statement.start))
    return true;
  const Jumps some = divergentJumps(statement.body), all = jumpsOutOf(statement.body);
  return some.breaks || (some.continues && (all.breaks || all.returns));
}

Jumps Uniformity::divergentJumps(llvm::ArrayRef<Statement> statements) const {
  Jumps sum;
  for (const Statement &each : statements) {
    const bool isDivergent = diverges(each);
    for (const Statements *part : {&each.body, &each.otherwise})
      add(sum, each, isDivergent ? jumpsOutOf(*part) : divergentJumps(*part));
  }
  return sum;
}

bool Uniformity::update() {
  const auto count = [&] {
    return llvm::count_if(varying_, [&](const Variable *each) { return original_.contains(each); });
  };
  const auto before = count();
  for (size_t known = SIZE_MAX; known != varying_.size();) {
    known = varying_.size();
    for (const Function &function : functions_)
      for (const Statement &statement : function.body)
        visit(statement, 0);
  }
  return before != count();
}

void Uniformity::visit(const Statement &statement, unsigned depth) {
  if (statement.variable) {
    depths_[statement.variable] = depth;
    if (statement.value && varies(*statement.value))
      varying_.insert(statement.variable);
  }
  for (const Statement &each : statement.start)
    visit(each, depth);
  const unsigned inner = depth + diverges(statement);
  for (const auto *part : {&statement.value, &statement.step})
    if (*part)
      visit(**part, isLoop(statement) ? inner : depth);
  const bool isCutShort = isLoop(statement) && divergentJumps(statement.body).continues;
  for (const Statements *part : {&statement.body, &statement.otherwise})
    for (const Statement &each : *part)
      visit(each, inner + isCutShort);
}

void Uniformity::visit(const Expression &expression, unsigned depth) {
  // What a pointer leads to is not followed, so a variable whose address is taken varies.
  const bool takesAddress =
      expression.kind == Expression::Kind::AddressOf ||
      (expression.kind == Expression::Kind::Cast && isArray(expression.operands[0].type));
  if (takesAddress || isWrite(expression)) {
    const Variable *variable = variableAt(expression.operands[0]);
    if (variable && variable->space == Space::Private &&
        (takesAddress || depth > depths_.lookup(variable) || varies(expression)))
      varying_.insert(variable);
  }
  const bool chooses = isShortCircuit(expression) && varies(expression.operands[0]);
  for (const auto &[index, operand] : llvm::enumerate(expression.operands)) {
    visit(operand, depth + (chooses && index > 0));
    if (expression.function && index < expression.function->parameters.size() && varies(operand))
      varying_.insert(expression.function->parameters[index]);
  }
}

} // namespace opencuda::migrate::opencl
