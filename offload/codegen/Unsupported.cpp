#include "offload/codegen/Unsupported.h"

#include "offload/codegen/Undefined.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/FormatVariadic.h>

namespace opencuda::codegen {
namespace {

using namespace llvm;

constexpr std::pair<Intrinsic::ID, StringRef> missingIntrinsics[] = {
    {Intrinsic::clear_cache, "'__builtin___clear_cache'"},
    {Intrinsic::eh_dwarf_cfa, "'__builtin_dwarf_cfa'"},
    {Intrinsic::eh_return_i64, "'__builtin_eh_return'"},
    {Intrinsic::eh_sjlj_longjmp, "'__builtin_longjmp'"},
    {Intrinsic::eh_sjlj_setjmp, "'__builtin_setjmp'"},
    {Intrinsic::set_rounding, "changing the rounding mode"},
    {Intrinsic::thread_pointer, "'__builtin_thread_pointer'"},
    {Intrinsic::threadlocal_address, "a thread-local variable"},
};

/// The types of its result and its operands, with vectors taken as their elements.
SmallVector<const Type *> typesIn(const Instruction &instruction) {
  SmallVector<const Type *> types = {instruction.getType()->getScalarType()};
  for (const Value *operand : instruction.operand_values())
    types.push_back(operand->getType()->getScalarType());
  return types;
}

/// Whether it does more with its operands than move them.
bool computes(const Instruction &instruction) {
  return isa<UnaryOperator, BinaryOperator, FCmpInst, IntrinsicInst>(instruction) ||
         (isa<CastInst>(instruction) && !isa<BitCastInst>(instruction)) ||
         (isa<AtomicRMWInst>(instruction) &&
          cast<AtomicRMWInst>(instruction).isFloatingPointOperation());
}

std::string nameOf(const Instruction &instruction) {
  if (const auto *call = dyn_cast<IntrinsicInst>(&instruction))
    return Intrinsic::getBaseName(call->getIntrinsicID()).drop_front(strlen("llvm.")).str();
  return instruction.getOpcodeName();
}

std::string arithmeticProblem(const Instruction &instruction) {
  const auto *call = dyn_cast<IntrinsicInst>(&instruction);
  const Intrinsic::ID id = call ? call->getIntrinsicID() : Intrinsic::not_intrinsic;
  const bool saturates = id == Intrinsic::fptosi_sat || id == Intrinsic::fptoui_sat;
  for (const Type *type : typesIn(instruction)) {
    StringRef name;
    if (type->isX86_FP80Ty())
      name = "long double";
    else if (type->isFP128Ty())
      name = "__float128";
    else if (type->isBFloatTy() && id == Intrinsic::canonicalize)
      name = "__bf16";
    else if (saturates && type->getScalarSizeInBits() > 64)
      name = "an integer of more than 64 bits";
    if (!name.empty())
      return formatv("'{0}' on {1}", nameOf(instruction), name);
  }
  return "";
}

std::string atomicProblem(const Instruction &atomic, const Options &options) {
  Type *type = nullptr;
  Align alignment;
  if (const auto *update = dyn_cast<AtomicRMWInst>(&atomic))
    type = update->getType(), alignment = update->getAlign();
  else if (const auto *swap = dyn_cast<AtomicCmpXchgInst>(&atomic))
    type = swap->getCompareOperand()->getType(), alignment = swap->getAlign();
  else
    type = getLoadStoreType(&atomic), alignment = getLoadStoreAlignment(&atomic);

  const uint64_t bytes = atomic.getDataLayout().getTypeStoreSize(type);
  const bool hasWideAtomics =
      options.arch.sm >= 90 && options.ptxVersion >= targets::PtxVersion{8, 3};
  if (bytes > (hasWideAtomics ? 16 : 8))
    return formatv("an atomic operation on {0} bytes{1}", bytes,
                   bytes == 16 ? " (it needs sm_90 and PTX 8.3)" : "");
  if (alignment < bytes)
    return formatv("an atomic operation on {0} bytes that are aligned to {1}", bytes,
                   alignment.value());
  return type->isVectorTy() && isa<LoadInst, StoreInst>(atomic) ? "an atomic access to a vector"
                                                                : "";
}

/// Empty if the back end can compile it.
std::string problemWith(const Instruction &instruction, const Options &options) {
  if (isa<IndirectBrInst>(instruction))
    return "a computed 'goto'";
  if (const auto *call = dyn_cast<IntrinsicInst>(&instruction))
    for (const auto &[id, name] : missingIntrinsics)
      if (id == call->getIntrinsicID())
        return name.str();
  if (computes(instruction))
    if (std::string problem = arithmeticProblem(instruction); !problem.empty())
      return problem;
  return instruction.isAtomic() && !isa<FenceInst>(instruction)
             ? atomicProblem(instruction, options)
             : "";
}

} // namespace

Error checkOperations(const Module &module, const Options &options) {
  StringSet<> problems;
  std::vector<std::string> messages;
  for (const Function &function : module)
    for (const Instruction &instruction : instructions(function))
      if (std::string problem = problemWith(instruction, options);
          !problem.empty() && problems.insert(problem).second)
        messages.push_back(formatv("{0} is not supported in device code\n  used by {1}", problem,
                                   placeOf(instruction)));
  for (const GlobalAlias &alias : module.aliases())
    if (const auto *function = dyn_cast_or_null<Function>(alias.getAliaseeObject());
        !function || function->hasKernelCallingConv())
      messages.push_back(formatv("'{0}' is an alias of a variable or a kernel, which is not "
                                 "supported in device code",
                                 alias.getName()));
  // LLVM renames the others.
  for (const GlobalValue &value : module.global_values())
    if (!value.hasLocalLinkage() && !isASCII(value.getName()))
      messages.push_back(formatv(
          "'{0}' is not a name that PTX can hold: kernels and device variables need names in ASCII",
          demangle(value.getName())));
  return messages.empty() ? Error::success() : createStringError(join(messages, "\n"));
}

} // namespace opencuda::codegen
