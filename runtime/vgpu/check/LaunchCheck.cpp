#include "runtime/vgpu/check/LaunchCheck.h"

#include "runtime/vgpu/check/BlockCheck.h"

#include <random>
#include <sys/mman.h>

namespace opencuda::vgpu::check {
namespace {

/// Any GPU runs this many blocks at once, so no program can count on their order.
constexpr std::uint64_t shuffledBlocks = 8;

constexpr std::size_t windowCount = 1 << 16;
constexpr std::size_t restingWindows = 6;

std::string coordinates(std::uint64_t position, const Dim3 &shape) {
  return "(" + std::to_string(position % shape[0]) + "," +
         std::to_string(position / shape[0] % shape[1]) + "," +
         std::to_string(position / shape[0] / shape[1]) + ")";
}

struct WindowPool {
  static WindowPool &instance() {
    [[clang::no_destroy]] static WindowPool pool;
    return pool;
  }

  WindowPool() { madvise(hostView(first), bytes, MADV_NOHUGEPAGE); }

  const DeviceAddress first =
      mapPages(MemoryKind::HostVisible, windowCount *jit::sharedWindowBytes).value_or(0);
  const std::size_t bytes = first ? windowCount * jit::sharedWindowBytes : 0;
  std::mutex mutex;
  std::size_t takenBytes = 0;
  std::deque<std::byte *> resting;
};

} // namespace

std::byte *windows::take() {
  WindowPool &pool = WindowPool::instance();
  const std::lock_guard lock(pool.mutex);
  if (pool.resting.size() > restingWindows) {
    std::byte *window = pool.resting.front();
    pool.resting.pop_front();
    return window;
  }
  if (pool.takenBytes == pool.bytes)
    return nullptr;
  pool.takenBytes += jit::sharedWindowBytes;
  return hostView(pool.first + pool.takenBytes - jit::sharedWindowBytes);
}

void windows::give(std::byte *window) {
  WindowPool &pool = WindowPool::instance();
  const std::lock_guard lock(pool.mutex);
  pool.resting.push_back(window);
}

bool windows::hold(std::uint64_t address) {
  return address - WindowPool::instance().first < WindowPool::instance().bytes;
}

LaunchCheck::LaunchCheck(const Kernel &kernel, const KernelCheck &code, const Launch &config,
                         const Reach &reach)
    : kernel(kernel), code(code), config(config), reach(reach), shared(code.shared) {
  shared.append({}, code.dynamicSharedOffset, config.dynamicSharedBytes);
}

LaunchCheck::~LaunchCheck() = default;

BlockCheck &LaunchCheck::checkOf(Block &block) {
  const std::lock_guard lock(mutex_);
  std::unique_ptr<BlockCheck> &check = blocks_[&block];
  if (!check)
    check = std::make_unique<BlockCheck>(*this, block);
  return *check;
}

/// Blocks only change places with near ones, since a block may wait for all that came before it.
std::uint64_t LaunchCheck::blockToRun(std::uint64_t position) const {
  if (!settings.seed)
    return position;
  const std::uint64_t count = std::uint64_t{config.grid[0]} * config.grid[1] * config.grid[2];
  const std::uint64_t first = position - position % shuffledBlocks;
  std::array<unsigned, shuffledBlocks> order = {0, 1, 2, 3, 4, 5, 6, 7};
  std::shuffle(order.begin(), order.begin() + std::min(shuffledBlocks, count - first),
               std::mt19937_64(settings.seed + first));
  return first + order[position - first];
}

BlockObserver *LaunchCheck::begin(Block &block, jit::BlockState &state) {
  const Dim3 &grid = config.grid;
  auto &[x, y, z] = state.ctaid;
  const std::uint64_t position = blockToRun((std::uint64_t{z} * grid[1] + y) * grid[0] + x);
  x = position % grid[0];
  y = position / grid[0] % grid[1];
  z = position / grid[0] / grid[1];
  BlockCheck &check = checkOf(block);
  check.begin(position, state);
  return &check;
}

void LaunchCheck::end(Block &block) { checkOf(block).end(); }

std::string LaunchCheck::describe(std::uint64_t block, unsigned thread) const {
  return "block " + coordinates(block, config.grid) + ", thread " +
         coordinates(thread, config.block);
}

} // namespace opencuda::vgpu::check
