// Which variable or allocation an address is in, and what is wrong if there is none.
//
// A bad access goes ahead once it is reported, so the program does what it would do unchecked.
#include "runtime/vgpu/check/BlockCheck.h"
#include "runtime/vgpu/check/Regions.h"
#include "runtime/vgpu/check/Report.h"

namespace opencuda::vgpu::check {
namespace {

/// Further from a region than this, an address has nothing to do with it.
constexpr std::size_t largestOverrun = 1 << 20;

std::uint64_t integer(const void *pointer) { return reinterpret_cast<std::uint64_t>(pointer); }

bool isOnStack(const jit::ThreadState &thread, std::uint64_t address) {
  return address >= integer(thread.stackLimit) && address < integer(thread.stackTop);
}

/// The one that holds `offset`, or else the closest. There is at least one.
const Layout::Variable &variableNear(const Layout &layout, std::uint64_t offset) {
  const auto after =
      std::ranges::upper_bound(layout.variables, offset, {}, &Layout::Variable::offset);
  if (after == layout.variables.begin())
    return *after;
  const Layout::Variable &before = after[-1];
  const std::size_t end = before.offset + before.bytes;
  return after != layout.variables.end() && offset >= end &&
                 (after->offset - offset) * 3 < offset - end
             ? *after
             : before;
}

/// The offset and the size of what the program needs of an access.
std::pair<std::size_t, std::size_t> neededPart(const Site &site) {
  if (site.unusedElements == 0)
    return {0, site.bytes()};
  const unsigned used = ~site.unusedElements & ((1U << site.elements) - 1);
  const unsigned first = std::countr_zero(used);
  return {first * site.elementBytes, (std::bit_width(used) - first) * site.elementBytes};
}

} // namespace

std::string BlockCheck::describe(const Site &at) {
  constexpr const char *actions[] = {"", "read of ", "write of ", "atomic update of "};
  return actions[unsigned(at.action)] + counted(at.bytes(), "byte");
}

std::string BlockCheck::describe(const Object &object, std::uint64_t start) {
  const std::string size = counted(object.bytes, "byte");
  std::string name = "a local variable of " + size;
  if (object.region)
    name = object.region->description();
  else if (object.area == Object::Shared && !object.variable->name.empty())
    name = "the shared variable '" + demangled(object.variable->name) + "' of " + size;
  else if (object.area == Object::Shared)
    name = size + " of dynamic shared memory";
  const auto offset = std::int64_t(start - object.begin);
  if (offset < 0)
    return "the address is " + counted(-offset, "byte") + " before " + name;
  if (std::size_t(offset) >= object.bytes)
    return "the address is " + counted(offset - object.bytes, "byte") + " past the end of " + name;
  return "the address is at byte " + std::to_string(offset) + " of " + name;
}

std::uint32_t BlockCheck::addFrame(const ThreadState &state, std::uint64_t base,
                                   const Layout *layout, std::size_t bytes, bool isWritten) {
  ThreadCheck &thread = threads_[indexOf(state)];
  thread.engine = static_cast<const Thread *>(&state);
  thread.frames.push_back({base, bytes, layout, thread.taints.size()});
  if (settings.tracksValues())
    thread.taints.insert(thread.taints.end(), layout ? layout->packedBytes : bytes,
                         isWritten || !settings.kinds.has(Kind::Init) ? 0 : neverWritten);
  return thread.frames.size() - 1;
}

void BlockCheck::keepFrames(const ThreadState &state, std::size_t count) {
  ThreadCheck &thread = threads_[indexOf(state)];
  if (count >= thread.frames.size())
    return;
  thread.taints.resize(thread.frames[count].firstTaint);
  thread.frames.resize(count);
}

void BlockCheck::restoreStack(const ThreadState &state, std::uint64_t top) {
  const std::vector<Frame> &frames = threads_[indexOf(state)].frames;
  while (!frames.empty() && frames.back().base < top)
    keepFrames(state, frames.size() - 1);
}

BlockCheck::Object BlockCheck::inShared(std::uint64_t base, std::uint64_t start) {
  const Layout &layout = launch_.shared;
  const Layout::Variable *variable = &variableNear(layout, start - base);
  // Neither the reserved part nor a dynamic part that the kernel lacks is what was meant.
  if (variable == &layout.variables.front() && start - base >= variable->bytes)
    ++variable;
  else if (variable->bytes == 0 && layout.variables.size() > 2 &&
           variable->offset < variable[-1].offset + variable[-1].bytes + 16)
    --variable;
  return {Object::Shared,
          base + variable->offset,
          variable->bytes,
          nullptr,
          variable,
          settings.tracksValues() ? sharedTaints_.data() + variable->packedOffset : nullptr};
}

BlockCheck::Object BlockCheck::inLocal(const ThreadState &state, std::uint64_t start) {
  ThreadCheck &thread = threads_[indexOf(state)];
  for (const Frame &frame : thread.frames | std::views::reverse) {
    if (start - frame.base >= frame.bytes)
      continue;
    Taint *first = settings.tracksValues() ? thread.taints.data() + frame.firstTaint : nullptr;
    if (!frame.layout)
      return {Object::Local, frame.base, frame.bytes, nullptr, nullptr, first};
    const Layout::Variable &variable = variableNear(*frame.layout, start - frame.base);
    return {Object::Local,  frame.base + variable.offset,
            variable.bytes, nullptr,
            &variable,      first ? first + variable.packedOffset : nullptr};
  }
  return {};
}

std::string BlockCheck::objection(const Region &region, const Site &at) const {
  const bool writes = at.action != Action::Read;
  if (region.life == Region::Life::Freed)
    return " after free";
  if (region.life == Region::Life::Pending)
    return " before its stream has allocated the memory";
  if (writes && region.type == Region::Type::Constant)
    return " to constant memory";
  if (region.device >= 0 && region.device != launch_.reach.device &&
      !launch_.reach.allowsPeer(region, writes))
    return " on device " + std::to_string(region.device) + " from device " +
           std::to_string(launch_.reach.device) + ", without peer access";
  return "";
}

BlockCheck::Object BlockCheck::inGlobal(const ThreadState &thread, const Site &at,
                                        std::uint64_t start) {
  RegionPointer &cached = regions_[at.index];
  if (cached && cached->holds(start, 1) && cached->life == Region::Life::Live)
    return {Object::Global, cached->address, cached->bytes, cached.get()};

  if (const std::uint64_t parameters = integer(state_->parameters);
      start - parameters < launch_.kernel.parameterBytes)
    return {Object::Unchecked, parameters, launch_.kernel.parameterBytes};
  if (const DeviceAddress workspace = block_.grid().workspace;
      workspace && start - workspace < pageBytes)
    return {Object::Global, workspace, pageBytes};

  const RegionPointer region = nearestRegion(start);
  if (region && region->holds(start, 1)) {
    if (const std::string wrong = objection(*region, at); !wrong.empty()) {
      reportAccess(thread, at, describe(at) + wrong,
                   describe({Object::Global, region->address, region->bytes, region.get()}, start));
      return {Object::Unchecked, start, at.bytes()};
    }
  } else if (isHostMemoryAllowed() && start >= pageBytes && !isDeviceAddress(start) &&
             (start ^ integer(thread.stackTop)) >> jit::regionShift != 0) {
    return {Object::Global, start / pageBytes * pageBytes, pageBytes};
  } else if (!region || distance(*region, start) > largestOverrun) {
    return {};
  } else {
    // It stays in the table, and in its quarantine, for far longer than this access takes.
    return {Object::Global, region->address, region->bytes, region.get()};
  }
  cached = region;
  return {Object::Global, region->address, region->bytes, region.get()};
}

BlockCheck::Object BlockCheck::locate(const ThreadState &thread, const Site &at,
                                      std::uint64_t start) {
  const auto [skipped, needed] = neededPart(at);
  const std::uint64_t window = integer(state_->shared);
  const Object object = at.space == ptx::Space::Shared ? inShared(0, start + skipped)
                        : start - window < jit::sharedWindowBytes
                            ? inShared(window, start + skipped)
                        : isOnStack(thread, start)      ? inLocal(thread, start + skipped)
                        : at.space == ptx::Space::Local ? Object{}
                                                        : inGlobal(thread, at, start + skipped);
  const bool aligned = (start & (at.bytes() - 1)) == 0;
  if (aligned && object.holds(start + skipped, needed)) [[likely]]
    return object;
  if (!aligned && object.holds(start, 1))
    reportAccess(thread, at, "misaligned " + describe(at), describe(object, start));
  else if (!at.widened || start >= object.begin + object.bytes ||
           start + at.bytes() <= object.begin)
    reportStray(thread, at, start, object);
  return {};
}

void BlockCheck::reportStray(const ThreadState &thread, const Site &at, std::uint64_t start,
                             const Object &nearest) {
  const auto ownsIt = [&](const ThreadCheck &other) {
    return other.engine && other.engine != &thread && isOnStack(*other.engine, start);
  };
  const std::string access = describe(at);
  const std::string address = "the address is " + hexadecimal(start);
  const bool nearStacks = (start ^ integer(thread.stackTop)) >> jit::regionShift == 0;
  if (nearest.area != Object::Nowhere && nearest.area != Object::Unchecked)
    return reportAccess(thread, at, "out-of-bounds " + access, describe(nearest, start));
  if (nearest.area == Object::Unchecked || isOnStack(thread, start) ||
      at.space == ptx::Space::Local)
    reportAccess(thread, at, "out-of-bounds " + access,
                 "the address is in no local variable of a function that is still running");
  else if (windows::hold(start))
    return reportAccess(thread, at, access + " in another block's shared memory", address);
  else if (std::ranges::any_of(threads_, ownsIt))
    reportAccess(thread, at, access + " in another thread's local memory", address);
  else if (nearStacks)
    reportAccess(thread, at, "out-of-bounds " + access,
                 address + ", which is in no allocation; is it another thread's local memory?");
  else
    return reportAccess(thread, at, access + " at an illegal address",
                        address + (start < largestOverrun   ? ", which comes from a null pointer"
                                   : isDeviceAddress(start) ? ", which is in no allocation"
                                                            : "; is it an unmapped host pointer?"));
  // It would damage a stack.
  if (at.action != Action::Read && settings.kinds.has(Kind::Memory))
    block_.abandon({FaultKind::IllegalAddress, ""});
}

void BlockCheck::reportAccess(const ThreadState &thread, const Site &at, const std::string &what,
                              std::string detail) {
  if (!isFirst(Kind::Memory, usersSite(indexOf(thread), at)))
    return;
  Finding found = finding(Kind::Memory, indexOf(thread), at, what);
  found.details.push_back(std::move(detail));
  report(found);
}

void BlockCheck::leaveBounds(const ThreadState &thread, const Site &at, std::uint64_t start,
                             std::uint64_t frame) {
  const Object object = locate(thread, at, start);
  std::uint64_t base = 0;
  if (object.area == Object::Local) {
    // Only the running function's own frame is laid out alike in every thread.
    if (at.space != ptx::Space::Local || !object.variable ||
        object.begin - object.variable->offset != frame)
      return;
    base = frame;
  } else if (object.area == Object::Nowhere) {
    return;
  }
  const std::size_t size = at.bytes();
  const std::uint64_t first = (object.begin + size - 1) / size * size;
  const std::uint64_t end = std::max(first, object.begin + object.bytes);
  const bool passes = (object.area == Object::Shared && at.space != ptx::Space::Shared) ||
                      (object.region && object.region->type == Region::Type::Heap);
  if (passes && (passingBounds_.empty() || passingBounds_.back() != at.index)) {
    if (passingBounds_.size() > 2 * bounds_.size())
      forgetPassingBounds();
    passingBounds_.push_back(at.index);
  }
  bounds_[at.index] = {first - base, (end - first) / size};
}

} // namespace opencuda::vgpu::check
