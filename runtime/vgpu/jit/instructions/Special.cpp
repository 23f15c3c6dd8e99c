// Special registers. Every cluster is one block, and the clock ticks once a nanosecond.
#include "runtime/vgpu/jit/instructions/Definition.h"

#include <chrono>

namespace opencuda::vgpu::jit {
namespace {

/// `index` is 0, 1 or 2 for the selectors x, y and z, or the number that ends a name.
using Reader = Value *(*)(Emitter & e, unsigned index);

template <std::size_t Offset> Value *ofThread(Emitter &e, unsigned index) {
  return e.machine.threadField(Offset + index * sizeof(std::uint32_t));
}

template <std::size_t Offset> Value *ofBlock(Emitter &e, unsigned index) {
  return e.machine.blockField(Offset + index * sizeof(std::uint32_t));
}

template <unsigned Number> Value *always(Emitter &e, unsigned) { return e.constant(32, Number); }

/// `Pattern` shifted to this lane, or the complement of that.
template <int Pattern, bool Complement> Value *laneMask(Emitter &e, unsigned) {
  Value *mask =
      e.ir.CreateShl(e.constant(32, Pattern), ofThread<offsetof(ThreadState, laneid)>(e, 0));
  return Complement ? e.ir.CreateNot(mask) : mask;
}

std::uint64_t nanoseconds() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

template <unsigned Shift> Value *clock(Emitter &e, unsigned) {
  Value *now =
      e.machine.callHost(reinterpret_cast<void *>(nanoseconds), e.ir.getInt64Ty(), {}, false);
  e.machine.poll();
  return e.ir.CreateLShr(now, Shift);
}

enum class Form { Single, Xyz, Numbered };

struct SpecialRegister {
  std::string_view name;
  Reader read;
  Form form = Form::Single;
};

constexpr SpecialRegister specialRegisters[] = {
    {"%tid", ofThread<offsetof(ThreadState, tid)>, Form::Xyz},
    {"%ntid", ofBlock<offsetof(BlockState, ntid)>, Form::Xyz},
    {"%ctaid", ofBlock<offsetof(BlockState, ctaid)>, Form::Xyz},
    {"%nctaid", ofBlock<offsetof(BlockState, nctaid)>, Form::Xyz},
    {"%laneid", ofThread<offsetof(ThreadState, laneid)>},
    {"%warpid", ofThread<offsetof(ThreadState, warpid)>},
    {"%nwarpid", always<64>},
    {"%smid", ofBlock<offsetof(BlockState, smid)>},
    {"%nsmid", ofBlock<offsetof(BlockState, nsmid)>},
    {"%gridid", ofBlock<offsetof(BlockState, gridid)>},
    {"%envreg", ofBlock<offsetof(BlockState, envreg)>, Form::Numbered},
    {"%lanemask_eq", laneMask<1, false>},
    {"%lanemask_ge", laneMask<-1, false>},
    {"%lanemask_lt", laneMask<-1, true>},
    {"%lanemask_gt", laneMask<-2, false>},
    {"%lanemask_le", laneMask<-2, true>},
    {"%clock", clock<0>},
    {"%clock_hi", clock<32>},
    {"%clock64", clock<0>},
    {"%globaltimer", clock<0>},
    {"%globaltimer_lo", clock<0>},
    {"%globaltimer_hi", clock<32>},
    {"%dynamic_smem_size", ofBlock<offsetof(BlockState, dynamicSmemSize)>},
    {"%total_smem_size", ofBlock<offsetof(BlockState, totalSmemSize)>},
    {"%reserved_smem_offset_begin", always<0>},
    {"%reserved_smem_offset_end", always<reservedSharedBytes>},
    {"%reserved_smem_offset_cap", always<reservedSharedBytes>},
    {"%reserved_smem_offset_0", always<0>},
    {"%reserved_smem_offset_1", always<reservedSharedBytes / 4>},
    {"%is_explicit_cluster", always<0>},
    {"%clusterid", ofBlock<offsetof(BlockState, ctaid)>, Form::Xyz},
    {"%nclusterid", ofBlock<offsetof(BlockState, nctaid)>, Form::Xyz},
    {"%cluster_ctaid", always<0>, Form::Xyz},
    {"%cluster_nctaid", always<1>, Form::Xyz},
    {"%cluster_ctarank", always<0>},
    {"%cluster_nctarank", always<1>},
};

std::optional<unsigned> indexIn(const SpecialRegister &row, const ptx::Operand &special) {
  llvm::StringRef rest = special.name;
  if (!rest.consume_front(row.name))
    return std::nullopt;
  unsigned index = 0;
  bool valid = false;
  switch (row.form) {
  case Form::Single:
    valid = rest.empty() && special.selector.empty();
    break;
  case Form::Xyz:
    index = std::string_view("xyz").find(special.selector);
    valid = rest.empty() && special.selector.size() == 1 && index < 3;
    break;
  case Form::Numbered:
    valid = !rest.getAsInteger(10, index) && index < 32;
  }
  return valid ? std::optional(index) : std::nullopt;
}

} // namespace

Value *readSpecialRegister(Emitter &e, const ptx::Operand &special) {
  for (const SpecialRegister &row : specialRegisters)
    if (const std::optional<unsigned> index = indexIn(row, special))
      return row.read(e, *index);
  return e.refuse("'" + std::string(special.name) + "' is no register that it knows");
}

} // namespace opencuda::vgpu::jit
