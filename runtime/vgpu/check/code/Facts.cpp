#include "runtime/vgpu/check/code/Facts.h"

#include "offload/image/LibraryHeaders.h"
#include "runtime/vgpu/jit/ModuleLayout.h"

#include <set>
#include <span>

namespace opencuda::vgpu::check {
namespace {

using ptx::Instruction;
using ptx::Operand;
using ptx::OperandKind;

/// How far apart the loads of one structure may be, and how long a loop is worth reading.
constexpr std::size_t aggregateReach = 32;
constexpr std::size_t longestLoop = 256;

/// Unoptimised code reaches its barriers through a few thin functions.
bool leadsToWait(const Instruction &instruction, unsigned depth = 4) {
  if (instruction.opcode != "call" || depth == 0)
    return isWait(instruction);
  constexpr std::size_t longestThin = 64;
  const Operand *callee = jit::CallOperands(instruction).callee;
  return callee && callee->function && callee->function->body.size() <= longestThin &&
         std::ranges::any_of(callee->function->body, [&](const Instruction &inner) {
           return leadsToWait(inner, depth - 1);
         });
}

const Operand *addressIn(const Instruction &instruction) {
  const auto found = std::ranges::find(instruction.operands, OperandKind::Address, &Operand::kind);
  return found == instruction.operands.end() || found->elements.empty() ? nullptr : &*found;
}

bool haveOneBase(const Operand &address, const Operand &other) {
  return address.elements[0].variable == other.elements[0].variable &&
         address.elements[0].index == other.elements[0].index;
}

Site describe(const Instruction &instruction) {
  const bool onBarrierObject = isAnyOf(instruction.opcode, {"mbarrier", "cp"});
  return {.releases = hasAny(instruction, {"release", "acq_rel"}) || onBarrierObject,
          .blockScope = hasAny(instruction, {"cta", "cluster", "proxy"}) || onBarrierObject,
          .comparesAndSwaps = hasAny(instruction, {"cas"}),
          .exchanges = hasAny(instruction, {"exch"}),
          .aligned = instruction.opcode == "bar" || hasAny(instruction, {"aligned"}),
          .reduces = hasAny(instruction, {"red"})};
}

class Analysis {
public:
  Analysis(const ptx::Module &module, const ptx::Function &function, const ControlFlow &flow)
      : module_(module), function_(function), body_(function.body), facts_(body_.size()),
        mentions_(function.registers.size()), successors_(flow.successors),
        predecessors_(flow.predecessors) {}

  std::vector<Facts> run(unsigned &waits) {
    survey();
    for (std::size_t i = 0; i < body_.size(); ++i) {
      Site &site = facts_[i].site;
      site.widened = isWidened(body_[i]);
      if (body_[i].opcode == "ld") {
        site.unusedElements = unusedElements(body_[i]);
        site.inAggregate = isInAggregate(i);
        site.speculative = isKeptInRegister(i);
        placeAtFirstUse(i);
      } else if (body_[i].opcode == "atom" && !body_[i].operands.empty()) {
        const Operand &result = body_[i].operands[0];
        facts_[i].discardsResult =
            result.kind == OperandKind::Register && mentions_[result.index] == 1;
      } else if (body_[i].opcode == "bra") {
        facts_[i].spin = spinEndingAt(i);
      } else if (waits < 64 && leadsToWait(body_[i])) {
        site.bit = std::uint64_t{1} << waits++;
        markFollowers(i);
      }
    }
    return std::move(facts_);
  }

private:
  /// Whether none of the function is at a line of the user's.
  bool isLibraryCode() const {
    std::set<unsigned> files;
    for (const Instruction &instruction : body_)
      if (instruction.source.line != 0)
        files.insert(instruction.source.file);
    return std::ranges::all_of(files, [&](unsigned file) {
      return !module_.files.contains(file) || image::isLibraryHeader(module_.files.at(file));
    });
  }

  /// An instruction that stands for several lines has line 0, and takes the place before it.
  void survey() {
    const bool inLibrary = isLibraryCode();
    Place place;
    for (std::size_t i = 0; i < body_.size(); ++i) {
      const Instruction &instruction = body_[i];
      if (const auto file = module_.files.find(instruction.source.file);
          instruction.source.line != 0 && file != module_.files.end())
        place = {file->second, instruction.source.line};
      Site &site = facts_[i].site = describe(instruction);
      site.place = place.file.empty() ? Place{.line = instruction.line} : place;
      site.inLibrary = inLibrary;
      site.inKernel = function_.kernel && instruction.opcode != "call";
      forEachRegister(instruction.operands, [&](unsigned index) { ++mentions_[index]; });
      hasAtomics_ |= instruction.opcode == "atom";
      noteRounding(instruction);
    }
    forEachRegister(function_.results, [&](unsigned index) { ++mentions_[index]; });
  }

  void noteRounding(const Instruction &instruction) {
    const std::vector<Operand> &operands = instruction.operands;
    if ((instruction.opcode == "and" && operands.size() == 3 &&
         operands[2].kind == OperandKind::Integer && std::int64_t(operands[2].value) == -4) ||
        (instruction.opcode == "cvta" && operands.size() == 2 && isRounded(operands[1])))
      roundedToWords_.insert(operands[0].index);
  }

  bool isRounded(const Operand &operand) const {
    return operand.kind == OperandKind::Register && roundedToWords_.contains(operand.index);
  }

  bool isWidened(const Instruction &instruction) const {
    if (instruction.opcode == "cp")
      return hasAny(instruction, {"ca", "cg"}) &&
             instruction.operands.size() > 3U + hasAny(instruction, {"L2::cache_hint"});
    const Operand *address = addressIn(instruction);
    return hasAtomics_ && address && isRounded(address->elements[0]);
  }

  std::uint8_t unusedElements(const Instruction &load) const {
    if (load.operands.empty() || load.operands[0].elements.size() > 8)
      return 0;
    const std::vector<Operand> &elements = load.operands[0].elements;
    unsigned unused = 0;
    for (unsigned i = 0; i < elements.size(); ++i)
      unused |= (elements[i].kind != OperandKind::Register || mentions_[elements[i].index] == 1)
                << i;
    return unsigned(std::popcount(unused)) == elements.size() ? 0 : unused;
  }

  /// Bytes, and loads that one line makes from several offsets of one pointer.
  bool isInAggregate(std::size_t index) const {
    const Instruction &load = body_[index];
    const Operand *address = addressIn(load);
    if (!address || hasAny(load, {"b8", "u8", "s8"}))
      return true;
    const auto isSibling = [&](const Instruction &other) {
      const Operand *its = other.opcode == "ld" ? addressIn(other) : nullptr;
      return its && its->value != address->value && other.source.line == load.source.line &&
             haveOneBase(*its, *address);
    };
    return std::any_of(body_.begin() + (index - std::min(index, aggregateReach)),
                       body_.begin() + std::min(index + aggregateReach, body_.size()), isSibling);
  }

  /// Whether the store is of this register, or of a wider value that was just made from it as the
  /// register was updated.
  bool storesUpdateOf(std::size_t store, unsigned kept) const {
    const auto isKept = [&](const Operand &operand) {
      return operand.kind == OperandKind::Register && operand.index == kept;
    };
    if (isKept(body_[store].operands[1]))
      return true;
    bool isWidened = false;
    for (std::size_t i = store; i-- > 0 && body_[i].opcode != "bra";) {
      const std::vector<Operand> &operands = body_[i].operands;
      if (operands.size() < 2)
        continue;
      if (isKept(operands[0]))
        return isWidened;
      if (body_[i].opcode == "cvt" && isKept(operands[1]))
        forEachRegister({&body_[store].operands[1], 1},
                        [&](unsigned index) { isWidened |= index == operands[0].index; });
    }
    return false;
  }

  /// Whether a later loop updates the loaded register and stores it back. A thread that really
  /// uses the variable then reaches that store, which shows any race.
  bool isKeptInRegister(std::size_t index) const {
    const std::vector<Operand> &load = body_[index].operands;
    if (load.size() != 2 || load[0].kind != OperandKind::Register || !addressIn(body_[index]))
      return false;
    for (std::size_t i = index + 1; i < std::min(index + longestLoop, body_.size()); ++i) {
      const std::vector<Operand> &store = body_[i].operands;
      if (body_[i].opcode != "st" || store.size() != 2 || !addressIn(body_[i]) ||
          !storesUpdateOf(i, load[0].index) || store[0].value != load[1].value ||
          !haveOneBase(store[0], load[1]))
        continue;
      const std::vector<bool> after = reachable(i, successors_);
      if (after[i] && !after[index])
        return true;
    }
    return false;
  }

  /// A load that has been moved out of a loop has line 0.
  void placeAtFirstUse(std::size_t load) {
    if (body_[load].source.line != 0 || facts_[load].site.place.file.empty() ||
        body_[load].operands.empty())
      return;
    std::set<unsigned> loaded;
    forEachRegister({body_[load].operands.data(), 1},
                    [&](unsigned index) { loaded.insert(index); });
    for (std::size_t i = load + 1; i < std::min(load + longestLoop, body_.size()); ++i) {
      bool uses = false;
      forEachRegister(body_[i].operands, [&](unsigned index) { uses |= loaded.contains(index); });
      if (uses && body_[i].source.line != 0) {
        facts_[load].site.place = facts_[i].site.place;
        return;
      }
    }
  }

  std::vector<bool> reachable(std::size_t start, const ControlFlow::Edges &edges) const {
    std::vector<bool> reached(body_.size());
    for (std::vector<std::size_t> pending = {start}; !pending.empty();) {
      const std::size_t next = pending.back();
      pending.pop_back();
      for (const std::size_t neighbour : edges[next])
        if (!reached[neighbour]) {
          reached[neighbour] = true;
          pending.push_back(neighbour);
        }
    }
    return reached;
  }

  /// A store with line 0 may be that of an early return, merged with a later one.
  void markFollowers(std::size_t wait) {
    const std::vector<bool> after = reachable(wait, successors_);
    const std::vector<bool> before = reachable(wait, predecessors_);
    facts_[wait].site.inLoop = after[wait];
    for (std::size_t i = 0; i < body_.size(); ++i)
      if (after[i] && !before[i] && (body_[i].source.line != 0 || body_[wait].source.line == 0))
        facts_[i].site.follows |= facts_[wait].site.bit;
  }

  static bool mayChangeAnything(const Instruction &instruction) {
    const auto isTime = [](const Operand &operand) {
      return operand.kind == OperandKind::Special &&
             (operand.name.starts_with("%clock") || operand.name.starts_with("%globaltimer"));
    };
    return isWait(instruction) || std::ranges::any_of(instruction.operands, isTime) ||
           isAnyOf(instruction.opcode,
                   {"st", "red", "call", "cp", "sust", "wmma", "stmatrix", "brx"});
  }

  /// Whether some register takes a value from one turn of the loop into the next.
  static bool carriesState(std::span<const Instruction> loop) {
    std::set<unsigned> written;
    std::set<unsigned> readFirst;
    const auto read = [&](unsigned index) {
      if (!written.contains(index))
        readFirst.insert(index);
    };
    for (const Instruction &instruction : loop) {
      const std::span<const Operand> operands = instruction.operands;
      const std::size_t results = !operands.empty() && instruction.opcode != "nanosleep";
      if (instruction.guard)
        read(instruction.guard->index);
      forEachRegister(operands.subspan(results), read);
      forEachRegister(operands.first(results), [&](unsigned index) { written.insert(index); });
    }
    return std::ranges::any_of(written, [&](unsigned index) { return readFirst.contains(index); });
  }

  Facts::Spin spinEndingAt(std::size_t end) const {
    const std::size_t head = successors_[end].empty() ? end + 1 : successors_[end].front();
    if (head > end || end - head > longestLoop)
      return Facts::None;
    for (std::size_t i = head + 1; i <= end; ++i)
      for (const std::size_t from : predecessors_[i])
        if (from < head || from > end)
          return Facts::None;
    const std::span loop = body_.subspan(head, end - head + 1);
    if (std::ranges::any_of(loop, mayChangeAnything) || carriesState(loop) ||
        std::ranges::any_of(std::span(facts_).subspan(head, loop.size()), &Facts::discardsResult))
      return Facts::None;
    const auto polls = [](const Instruction &instruction) {
      return isAnyOf(instruction.opcode, {"atom", "mbarrier"}) ||
             (instruction.opcode == "ld" &&
              hasAny(instruction, {"volatile", "relaxed", "acquire", "cg", "cv"}));
    };
    return std::ranges::any_of(loop, polls) ? Facts::Polling : Facts::Silent;
  }

  const ptx::Module &module_;
  const ptx::Function &function_;
  std::span<const Instruction> body_;
  std::vector<Facts> facts_;
  /// By register.
  std::vector<unsigned> mentions_;
  const ControlFlow::Edges &successors_;
  const ControlFlow::Edges &predecessors_;
  std::set<unsigned> roundedToWords_;
  bool hasAtomics_ = false;
};

} // namespace

std::vector<Facts> findFacts(const ptx::Module &module, const ptx::Function &function,
                             const ControlFlow &flow, unsigned &waits) {
  return Analysis(module, function, flow).run(waits);
}

} // namespace opencuda::vgpu::check
