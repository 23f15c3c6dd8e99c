#include "runtime/vgpu/check/BlockCheck.h"

#include "runtime/vgpu/check/CheckedHeap.h"
#include "runtime/vgpu/check/Regions.h"
#include "runtime/vgpu/check/Report.h"

namespace opencuda::vgpu::check {

using jit::warpSize;

BlockCheck::BlockCheck(LaunchCheck &launch, Block &block)
    : Observation{}, launch_(launch), block_(block), threads_(block.grid().threadsPerBlock),
      bounds_(launch.code.tables.sites.size()), regions_(bounds_.size()), reported_(bounds_.size()),
      ordering_(launch.timeline, settings.kinds.has(Kind::Race) ? threads_.size() : 0) {
  bounds = bounds_.data();
}

void BlockCheck::begin(std::uint64_t position, jit::BlockState &state) {
  position_ = position;
  state_ = &state;
  state.observation = static_cast<Observation *>(this);
  if (std::byte *window = windows::take())
    engineWindow_ = std::exchange(state.shared, window);
  if (settings.seed)
    random_.seed(std::mt19937_64(settings.seed ^ position << 32)());
  forgetPassingBounds();
  stall_.begin();

  exited_ = waiting_ = {};
  firstArrival_ = {};
  for (unsigned first = 0; first < threads_.size(); first += warpSize)
    alive_[first / warpSize] =
        ~Mask{0} >> (warpSize - std::min<std::size_t>(threads_.size() - first, warpSize));
  if (settings.kinds.has(Kind::Race))
    ordering_.begin(position * maxBlockThreads);
  if (!settings.tracksValues())
    return;
  origins_.clear();
  overflowOrigins_.clear();
  sharedTaints_.assign(launch_.shared.packedBytes,
                       settings.kinds.has(Kind::Init) ? neverWritten : 0);
  std::fill_n(sharedTaints_.begin(), jit::reservedSharedBytes, 0);
  for (ThreadCheck &thread : threads_) {
    thread.usersWait = nullptr;
    thread.follows = 0;
  }
}

void BlockCheck::end() {
  stall_.end();
  if (engineWindow_)
    windows::give(std::exchange(state_->shared, std::exchange(engineWindow_, nullptr)));
}

unsigned BlockCheck::choose(std::uint32_t ready) {
  if (settings.seed)
    for (unsigned skipped = (random_() >> 8) % std::popcount(ready); skipped; --skipped)
      ready &= ready - 1;
  return std::countr_zero(ready);
}

bool BlockCheck::isFirst(Kind kind, const Site &at) {
  Kinds &reported = reported_[at.index];
  const bool first = settings.kinds.has(kind) && !reported.has(kind);
  reported.bits |= 1U << unsigned(kind);
  return first;
}

Finding BlockCheck::finding(Kind kind, unsigned thread, const Site &at, std::string what) const {
  return {kind,
          usersSite(thread, at).place.text(),
          std::move(what),
          {"in kernel '" + demangled(launch_.kernel.name) + "', " +
           launch_.describe(position_, thread)}};
}

void BlockCheck::forgetPassingBounds() {
  for (const std::uint32_t index : passingBounds_)
    bounds_[index] = {};
  passingBounds_.clear();
}

DeviceAddress BlockCheck::allocate(const ThreadState &thread, std::size_t bytes,
                                   std::size_t alignment) {
  Heap *heap = launch_.config.heap;
  const DeviceAddress pointer =
      heap ? allocateOnHeap(*heap, bytes, alignment, usersSite(indexOf(thread), *site).place.text(),
                            launch_.reach.device)
           : 0;
  if (pointer && settings.kinds.has(Kind::Race))
    launch_.history.forget(pointer, bytes);
  return pointer;
}

void BlockCheck::free(const ThreadState &thread, DeviceAddress pointer) {
  if (pointer == 0)
    return;
  const RegionPointer region = nearestRegion(pointer);
  const bool isBlock = region && region->address == pointer && region->heap == launch_.config.heap;
  if (isBlock && region->life == Region::Life::Live) {
    forgetPassingBounds();
    return freeOnHeap(*launch_.config.heap, region, usersSite(indexOf(thread), *site).place.text());
  }
  const std::string what = isBlock ? "double free" : "free of memory that malloc did not give";
  Finding found = finding(Kind::Memory, indexOf(thread), *site, what);
  if (region && region->holds(pointer, 1))
    found.details.push_back(
        describe({Object::Global, region->address, region->bytes, region.get()}, pointer));
  report(found);
  block_.abandon(block_.faultHere(FaultKind::IllegalAddress, what));
}

} // namespace opencuda::vgpu::check
