// The ways from compiled code into the check of its block.
#include "runtime/vgpu/check/BlockCheck.h"

namespace opencuda::vgpu::check {
namespace {

using jit::ThreadState;
using Word = std::uint32_t;

BlockCheck &checkOf(const ThreadState *thread) { return BlockCheck::of(*thread); }

void malloc(ThreadState *thread, DeviceAddress *result, const std::uint64_t *bytes) {
  *result = checkOf(thread).allocate(*thread, *bytes, 1);
}

void alignedMalloc(ThreadState *thread, DeviceAddress *result, const std::uint64_t *bytes,
                   const std::uint64_t *alignment) {
  *result = checkOf(thread).allocate(*thread, *bytes, *alignment);
}

void free(ThreadState *thread, const DeviceAddress *address) {
  checkOf(thread).free(*thread, *address);
}

void vprintf(ThreadState *thread, int *result, const DeviceAddress *format,
             const DeviceAddress *arguments) {
  static const auto print = reinterpret_cast<decltype(&vprintf)>(
      std::ranges::find(services().builtins, "vprintf", &jit::Builtin::name)->address);
  checkOf(thread).print(*thread, *arguments);
  print(thread, result, format, arguments);
}

std::vector<jit::Builtin> checkedBuiltins() {
  std::vector<jit::Builtin> builtins(services().builtins.begin(), services().builtins.end());
  for (jit::Builtin &builtin : builtins)
    if (builtin.name == "malloc")
      builtin.address = reinterpret_cast<void *>(malloc);
    else if (builtin.name == "__cuda_syscall_aligned_malloc")
      builtin.address = reinterpret_cast<void *>(alignedMalloc);
    else if (builtin.name == "free")
      builtin.address = reinterpret_cast<void *>(free);
    else if (builtin.name == "vprintf")
      builtin.address = reinterpret_cast<void *>(vprintf);
  return builtins;
}

} // namespace

jit::Services checkedServices() {
  [[clang::no_destroy]] static const std::vector<jit::Builtin> builtins = checkedBuiltins();
  jit::Services checked = services();
  checked.builtins = builtins;
  checked.poll = [](ThreadState *thread, std::uint64_t seen) {
    checkOf(thread).poll(*thread, seen, false);
  };
  checked.yield = [](ThreadState *thread, std::uint64_t seen) {
    checkOf(thread).poll(*thread, seen, true);
  };
  checked.barrierSync = [](ThreadState *thread, Word id, Word count, Word vote, Word line) {
    checkOf(thread).arrive(*thread, id, count);
    return services().barrierSync(thread, id, count, vote, line);
  };
  checked.barrierArrive = [](ThreadState *thread, Word id, Word count, Word line) {
    checkOf(thread).arrive(*thread, id, count);
    services().barrierArrive(thread, id, count, line);
  };
  checked.collective = [](ThreadState *thread, Word mask, jit::Collective collective, Word config,
                          Word *words, Word line) {
    checkOf(thread).joinCollective(*thread, mask, words);
    services().collective(thread, mask, collective, config, words, line);
    checkOf(thread).leaveCollective(*thread);
  };
  return checked;
}

namespace probes {

void leaveBounds(ThreadState *thread, const Site *site, std::uint64_t address,
                 std::uint64_t frame) {
  checkOf(thread).leaveBounds(*thread, *site, address, frame);
}

void access(ThreadState *thread, const Site *site, std::uint64_t address) {
  checkOf(thread).access(*thread, *site, address);
}

void copy(ThreadState *thread, const Site *read, std::uint64_t source, const Site *write,
          std::uint64_t target, Word bytes) {
  checkOf(thread).copy(*thread, *read, source, *write, target, bytes);
}

void use(ThreadState *thread, const Site *site, Taint taint) { checkOf(thread).use(*site, taint); }
void fence(ThreadState *thread, const Site *site) { checkOf(thread).fence(*thread, *site); }

void useReads(ThreadState *thread, const DeferredRead *slots, std::uint64_t due) {
  checkOf(thread).useReads(*thread, slots, due);
}

void spin(ThreadState *thread, const Site *site, Word loopPolls) {
  checkOf(thread).spin(*thread, *site, loopPolls);
}

Word addFrame(ThreadState *thread, std::uint64_t base, const Layout *layout) {
  return checkOf(thread).addFrame(*thread, base, layout, layout->bytes, false);
}

Word addLocal(ThreadState *thread, std::uint64_t base, std::uint64_t bytes, Word isWritten) {
  return checkOf(thread).addFrame(*thread, base, nullptr, bytes, isWritten);
}

void keepFrames(ThreadState *thread, Word count) { checkOf(thread).keepFrames(*thread, count); }

void restoreStack(ThreadState *thread, std::uint64_t top) {
  checkOf(thread).restoreStack(*thread, top);
}

} // namespace probes
} // namespace opencuda::vgpu::check
