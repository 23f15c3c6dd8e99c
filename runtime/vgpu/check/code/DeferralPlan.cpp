#include "runtime/vgpu/check/code/DeferralPlan.h"

#include "runtime/vgpu/jit/ModuleLayout.h"

#include <llvm/ADT/Sequence.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallSet.h>

namespace opencuda::vgpu::check {
namespace {

using ptx::Instruction;
using Step = DeferralPlan::Step;
/// By register.
using Readers = std::vector<std::vector<std::size_t>>;

/// An optimiser speculates only short computations.
constexpr std::size_t longestSpeculation = 256;

bool onlyComputes(const Instruction &instruction) {
  return isAnyOf(instruction.opcode,
                 {"abs",      "add",  "addc",  "and",  "bfe",  "bfi",   "brev", "clz",
                  "copysign", "cvt",  "cvta",  "div",  "fma",  "lop3",  "mad",  "madc",
                  "max",      "min",  "mov",   "mul",  "neg",  "not",   "or",   "popc",
                  "prmt",     "rcp",  "rem",   "selp", "set",  "setp",  "shf",  "shl",
                  "shr",      "sqrt", "rsqrt", "sub",  "subc", "testp", "xor"});
}

bool isStrong(const Instruction &access) {
  return hasAny(access, {"volatile", "relaxed", "acquire", "release", "cg", "cv"});
}

/// Whether it may change which accesses of other threads are ordered with those of this one.
bool synchronises(const Instruction &instruction, unsigned depth = 2) {
  if (instruction.opcode != "call")
    return isWait(instruction) || isStrong(instruction) ||
           isAnyOf(instruction.opcode, {"atom", "red", "fence", "membar", "mbarrier", "cp"});
  const ptx::Operand *callee = jit::CallOperands(instruction).callee;
  return depth == 0 || !callee || !callee->function || !callee->function->defined ||
         std::ranges::any_of(callee->function->body, [&](const Instruction &inner) {
           return synchronises(inner, depth - 1);
         });
}

bool releasesNothing(const Instruction &instruction) {
  return isAnyOf(instruction.opcode, {"atom", "red", "ld", "st"}) && !instruction.guard &&
         !hasAny(instruction, {"release", "acq_rel", "cg", "cv"});
}

bool mayBeSpeculative(const Instruction &instruction) {
  return instruction.opcode == "ld" && !isStrong(instruction) &&
         !hasAny(instruction, {"param", "local", "const"});
}

Step describe(const Instruction &instruction, const ptx::Function &function) {
  const std::span<const ptx::Operand> operands = instruction.operands;
  const bool alwaysWrites = !instruction.guard && !operands.empty();
  Step step;
  step.computes = alwaysWrites && onlyComputes(instruction);
  const std::size_t results = step.computes || (alwaysWrites && instruction.opcode == "ld");
  const auto read = [&](unsigned index) { step.inputs.push_back(index); };
  forEachRegister(operands.first(results), [&](unsigned index) { step.results.push_back(index); });
  forEachRegister(operands.subspan(results), read);
  if (instruction.guard)
    forEachRegister({&*instruction.guard, 1}, read);
  if (instruction.opcode == "ret")
    forEachRegister(function.results, read);
  return step;
}

/// Whether the value is sure to be used before the next branch, as that of most loads is.
bool isUsedAtOnce(std::span<const Instruction> body, std::span<const Step> steps, std::size_t load,
                  unsigned loaded) {
  llvm::SmallSet<unsigned, 8> holders;
  holders.insert(loaded);
  for (std::size_t i = load + 1; i < std::min(load + longestSpeculation, body.size()); ++i) {
    const bool reads =
        llvm::any_of(steps[i].inputs, [&](unsigned index) { return holders.contains(index); });
    if (reads && !steps[i].computes)
      return true;
    if (isAnyOf(body[i].opcode, {"bra", "brx", "ret", "exit"}))
      break;
    for (const unsigned result : steps[i].results)
      if (reads && !selects(body[i]))
        holders.insert(result);
      else
        holders.erase(result);
  }
  return false;
}

/// The registers that may be computed from this one, and itself; none if they are too many.
std::vector<unsigned> dependentsOf(unsigned loaded, std::span<const Step> steps,
                                   const Readers &readers) {
  llvm::SetVector<unsigned, std::vector<unsigned>> found;
  found.insert(loaded);
  for (std::size_t next = 0; next < found.size(); ++next) {
    for (const std::size_t reader : readers[found[next]])
      if (steps[reader].computes)
        found.insert_range(steps[reader].results);
    if (found.size() > longestSpeculation)
      return {};
  }
  return found.takeVector();
}

constexpr unsigned wordBytes = 4;

/// Whether it is a `prmt` of one register with a constant selector.
bool picksBytes(const Instruction &instruction) {
  const std::vector<ptx::Operand> &operands = instruction.operands;
  return instruction.opcode == "prmt" && instruction.modifiers.size() == 1 &&
         operands.size() == 4 && operands[2].kind == ptx::OperandKind::Integer &&
         operands[3].kind == ptx::OperandKind::Integer;
}

bool takesByte(const Instruction &reader, unsigned byte) {
  const std::vector<ptx::Operand> &operands = reader.operands;
  if (picksBytes(reader))
    return llvm::any_of(llvm::seq(wordBytes), [&](unsigned position) {
      return (operands[3].value >> 4 * position & 7) == byte;
    });
  return reader.opcode != "and" || operands.back().kind != ptx::OperandKind::Integer ||
         (operands.back().value >> 8 * byte & 0xff) != 0;
}

/// Whether the optimiser seems to have merged the loads of several bytes into this one.
bool isTakenApart(std::span<const Instruction> body, std::size_t load, const Step &step,
                  const Readers &readers) {
  return step.results.size() == 1 && hasAny(body[load], {"b32", "u32"}) &&
         llvm::any_of(readers[step.results[0]],
                      [&](std::size_t reader) { return picksBytes(body[reader]); });
}

void assignSlots(DeferralPlan &plan, std::span<const Instruction> body, const Readers &readers) {
  unsigned assigned = 0;
  for (std::size_t i = 0; i < body.size(); ++i) {
    Step &step = plan.steps[i];
    const auto isUsed = [&](unsigned loaded) { return isUsedAtOnce(body, plan.steps, i, loaded); };
    const bool byByte = isTakenApart(body, i, step, readers);
    // An element that goes to `_` would put the results out of step with the elements.
    if (!mayBeSpeculative(body[i]) || (!byByte && llvm::all_of(step.results, isUsed)) ||
        step.results.size() < body[i].operands[0].elements.size())
      continue;
    std::vector<std::vector<unsigned>> dependents;
    for (const unsigned loaded : step.results)
      dependents.push_back(dependentsOf(loaded, plan.steps, readers));
    if (llvm::any_of(dependents, [](const auto &registers) { return registers.empty(); }))
      continue;
    if (byByte)
      dependents = std::vector(wordBytes, dependents.front());
    for (const std::vector<unsigned> &registers : dependents) {
      const SlotMask bit = SlotMask{1} << step.slots.emplace_back(assigned++ % slotCount);
      step.expiring |= bit;
      for (const unsigned index : registers)
        plan.dependencies[index] |= bit;
      if (byByte)
        for (const std::size_t reader : readers[step.results[0]])
          if (!takesByte(body[reader], step.slots.size() - 1))
            plan.steps[reader].ignored |= bit;
    }
  }
  plan.usedSlots = std::min(assigned, slotCount);
}

/// Walks back from the readers of each register, to learn where it is live.
void findSurvivors(DeferralPlan &plan, const ControlFlow &flow, const Readers &readers) {
  std::vector<std::size_t> lastLive(plan.steps.size(), readers.size());
  for (unsigned index = 0; index < readers.size(); ++index) {
    if (!plan.dependencies[index])
      continue;
    for (std::vector<std::size_t> pending = readers[index]; !pending.empty();) {
      const std::size_t at = pending.back();
      pending.pop_back();
      if (std::exchange(lastLive[at], index) == index)
        continue;
      if (plan.steps[at].expiring & plan.dependencies[index])
        plan.steps[at].survivors.push_back(index);
      for (const std::size_t before : flow.predecessors[at])
        if (!llvm::is_contained(plan.steps[before].results, index))
          pending.push_back(before);
    }
  }
}

} // namespace

bool selects(const Instruction &instruction) {
  return instruction.opcode == "selp" ||
         (isAnyOf(instruction.opcode, {"and", "or"}) && hasAny(instruction, {"pred"}));
}

DeferralPlan::DeferralPlan(const ptx::Function &function, const ControlFlow &flow)
    : dependencies(function.registers.size()) {
  Readers readers(function.registers.size());
  for (const Instruction &instruction : function.body) {
    for (const unsigned index : steps.emplace_back(describe(instruction, function)).inputs)
      readers[index].push_back(steps.size() - 1);
  }
  assignSlots(*this, function.body, readers);
  if (usedSlots == 0) {
    steps.clear();
    return;
  }
  for (auto [instruction, step] : llvm::zip(function.body, steps))
    if (synchronises(instruction)) {
      step.expiring = ~SlotMask{0};
      step.mayAcquire = releasesNothing(instruction);
    }
  findSurvivors(*this, flow, readers);
}

} // namespace opencuda::vgpu::check
