// Comparison and selection.
#include "runtime/vgpu/jit/instructions/Definition.h"
#include "runtime/vgpu/jit/instructions/FloatFormats.h"

namespace opencuda::vgpu::jit {
namespace {

using P = llvm::CmpInst::Predicate;
constexpr P none = P::BAD_ICMP_PREDICATE;

struct Relation {
  std::string_view name;
  P ofSigned;
  P ofUnsigned;
  P ofFloat;
};

constexpr Relation relations[] = {
    {"eq", P::ICMP_EQ, P::ICMP_EQ, P::FCMP_OEQ},
    {"ne", P::ICMP_NE, P::ICMP_NE, P::FCMP_ONE},
    {"lt", P::ICMP_SLT, P::ICMP_ULT, P::FCMP_OLT},
    {"le", P::ICMP_SLE, P::ICMP_ULE, P::FCMP_OLE},
    {"gt", P::ICMP_SGT, P::ICMP_UGT, P::FCMP_OGT},
    {"ge", P::ICMP_SGE, P::ICMP_UGE, P::FCMP_OGE},
    {"lo", none, P::ICMP_ULT, none},
    {"ls", none, P::ICMP_ULE, none},
    {"hi", none, P::ICMP_UGT, none},
    {"hs", none, P::ICMP_UGE, none},
    {"equ", none, none, P::FCMP_UEQ},
    {"neu", none, none, P::FCMP_UNE},
    {"ltu", none, none, P::FCMP_ULT},
    {"leu", none, none, P::FCMP_ULE},
    {"gtu", none, none, P::FCMP_UGT},
    {"geu", none, none, P::FCMP_UGE},
    {"num", none, none, P::FCMP_ORD},
    {"nan", none, none, P::FCMP_UNO},
};

Value *comparable(Emitter &e, Value *bits, ptx::Type type) {
  Value *element = e.fromBits(bits, type);
  if (!type.isFloat())
    return element;
  return widenFloat(e, e.has("ftz") ? flushSubnormal(e, element, type) : element, type);
}

/// Compares operands 1 and 2, element by element.
Values compare(Emitter &e, ptx::Type type) {
  P predicate = none;
  if (const Relation *relation = e.find(relations))
    predicate = type.isFloat()    ? relation->ofFloat
                : type.isSigned() ? relation->ofSigned
                                  : relation->ofUnsigned;
  if (predicate == none)
    return Values(type.count, e.refuse("its comparison does not suit its type", ptx::pred));
  const Values a = e.split(e.read(1, type), type.count);
  const Values b = e.split(e.read(2, type), type.count);
  Values results;
  for (unsigned i = 0; i < type.count; ++i)
    results.push_back(e.ir.CreateCmp(predicate, comparable(e, a[i], type.element()),
                                     comparable(e, b[i], type.element())));
  return results;
}

/// Applies `.and`, `.or` or `.xor` with operand 3.
Value *combine(Emitter &e, Value *outcome) {
  constexpr llvm::Instruction::BinaryOps ops[] = {llvm::Instruction::And, llvm::Instruction::Or,
                                                  llvm::Instruction::Xor};
  const std::optional<unsigned> op = e.oneOf({"and", "or", "xor"});
  return op ? e.ir.CreateBinOp(ops[*op], outcome, e.read(3, ptx::pred)) : outcome;
}

void setPredicate(Emitter &e) {
  const Values outcomes = compare(e, e.type());
  Value *first = combine(e, outcomes[0]);
  if (e.operand(0).kind != ptx::OperandKind::Pair)
    return e.write(first);
  e.writePair(first, combine(e, outcomes.size() > 1 ? outcomes[1] : e.ir.CreateNot(outcomes[0])));
}

void set(Emitter &e) {
  const ptx::Type to = e.type(0);
  const ptx::Type from = e.type(1);
  if (to == ptx::pred || (to.isFloat() && to.count != from.count)) {
    e.refuse("its types do not match");
    return;
  }
  Value *yes =
      to.isFloat()
          ? e.bitsOf(narrowFloat(e, llvm::ConstantFP::get(e.valueType(ptx::f32), 1), to.element()))
          : e.constant(to.totalBits() / from.count, -1);
  Values results;
  for (Value *outcome : compare(e, from))
    results.push_back(e.ir.CreateSelect(combine(e, outcome), yes, e.constant(yes, 0)));
  e.write(e.join(results));
}

void selectBySign(Emitter &e) {
  const ptx::Type type = e.type(1);
  Value *c = comparable(e, e.read(3, type.element()), type.element());
  Value *zero = llvm::Constant::getNullValue(c->getType());
  Value *first = e.ir.CreateCmp(type.isFloat() ? P::FCMP_OGE : P::ICMP_SGE, c, zero);
  e.write(e.ir.CreateSelect(first, e.read(1), e.read(2)));
}

constexpr Definition definitions[] = {
    {"setp", Accepts::Anything, setPredicate},
    {"set", Accepts::Anything, set},
    {"selp", Accepts::Anything,
     [](Emitter &e) { e.write(e.ir.CreateSelect(e.read(3, ptx::pred), e.read(1), e.read(2))); }},
    {"slct", Accepts::Anything, selectBySign},
};

} // namespace

Definitions comparisonInstructions() { return definitions; }

} // namespace opencuda::vgpu::jit
