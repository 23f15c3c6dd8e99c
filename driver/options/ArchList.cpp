#include "driver/options/ArchList.h"

#include "driver/support/Errors.h"
#include "offload/image/Selection.h"
#include "targets/Processor.h"

#include <llvm/ADT/StringExtras.h>

namespace opencuda {
namespace {

using llvm::StringRef;
using targets::Arch;

bool consumeVirtualPrefix(StringRef &text) {
  if (!text.consume_front_insensitive("compute"))
    return false;
  text.consume_front("_");
  return true;
}

std::optional<Arch> readAnySpelling(StringRef text) {
  if (text.consume_front_insensitive("sm"))
    text.consume_front("_");
  const auto [major, minor] = text.split('.');
  if (text.contains('.') && minor.take_while(llvm::isDigit).size() != 1)
    return std::nullopt;
  return Arch::fromName("sm_" + major.lower() + minor.lower());
}

std::string nearestNames(StringRef text, std::optional<Arch> asked) {
  const auto distance = [&](Arch arch) {
    if (!asked)
      return text.edit_distance_insensitive(arch.name());
    const unsigned apart = std::max(arch.sm, asked->sm) - std::min(arch.sm, asked->sm);
    return arch.suffix == asked->suffix || apart == 0 ? apart : apart + 10;
  };
  std::vector<Arch> archs = targets::allArchs();
  llvm::sort(archs,
             [&](Arch a, Arch b) { return std::pair(distance(a), a) < std::pair(distance(b), b); });
  // "8.0a" may have meant either sm_80 or the first architecture that has that suffix.
  std::vector<Arch> nearest(archs.begin(), archs.begin() + 3);
  if (asked && asked->suffix != targets::Suffix::None)
    if (const auto same = std::ranges::find(archs, asked->suffix, &Arch::suffix);
        !llvm::is_contained(nearest, *same))
      nearest.back() = *same;
  return llvm::join(archNames(nearest), ", ");
}

llvm::Expected<Arch> parseAs(StringRef number, StringRef typed) {
  const std::optional<Arch> arch = readAnySpelling(number);
  if (arch && llvm::is_contained(targets::allArchs(), *arch))
    return *arch;
  return usageError("unknown GPU architecture '" + typed +
                    "'\n  nearest valid names: " + nearestNames(typed, arch));
}

/// Whether ptxas takes PTX for `source` to make a cubin for `cubin`.
bool assemblesTo(Arch source, Arch cubin) {
  return source.suffix == targets::Suffix::Specific
             ? cubin == source
             : image::runsOn(image::Kind::Ptx, source, cubin.sm);
}

void addBoth(ArchMap &archs, Arch arch) {
  archs[arch].cubins.insert(arch);
  archs[arch].jit = true;
}

void addLocalGpu(ArchMap &archs, unsigned sm, const std::vector<Arch> &known) {
  if (llvm::is_contained(known, Arch{sm}))
    addBoth(archs, {sm});
  else if (const auto later = llvm::upper_bound(known, Arch{sm}); later != known.begin())
    archs[*std::prev(later)].jit = true;
}

/// A cubin that two -gencode flags ask for is made once, from the newer PTX.
void dropRepeatedCubins(ArchMap &archs) {
  std::set<Arch> made;
  for (auto &[arch, uses] : llvm::reverse(archs))
    std::erase_if(uses.cubins, [&](Arch cubin) { return !made.insert(cubin).second; });
  std::erase_if(archs, [](const auto &entry) { return entry.second == PtxUses{}; });
}

} // namespace

llvm::Expected<Arch> parseArch(StringRef text) { return parseAs(text, text); }

std::vector<StringRef> splitArchList(StringRef list) {
  llvm::SmallVector<StringRef> items;
  llvm::SplitString(list, items, ",; \t\r\n\"");
  return {items.begin(), items.end()};
}

llvm::Error ArchList::add(StringRef list) {
  const std::vector<StringRef> items = splitArchList(list);
  if (items.empty())
    return usageError("the list of GPU architectures is empty\n  for example: "
                      "--offload-arch=sm_90,sm_120");
  for (StringRef item : items)
    if (llvm::Error error = addItem(item))
      return error;
  return llvm::Error::success();
}

llvm::Error ArchList::addItem(StringRef item) {
  for (const auto &[keyword, flag] :
       {std::pair{"native", &native_}, {"all", &all_}, {"all-major", &allMajor_}})
    if (item.equals_insensitive(keyword)) {
      *flag = true;
      return llvm::Error::success();
    }

  StringRef number = item;
  const bool real = number.consume_back_insensitive("-real");
  bool ptxOnly = !real && number.consume_back_insensitive("-virtual");
  ptxOnly |= !real && consumeVirtualPrefix(number);
  if (!real)
    number.consume_back_insensitive("+ptx");
  auto arch = parseAs(number, item);
  if (!arch)
    return arch.takeError();
  named_[*arch].jit |= !real;
  if (!ptxOnly)
    named_[*arch].cubins.insert(*arch);
  return llvm::Error::success();
}

llvm::Error ArchList::addGencode(StringRef value) {
  auto [sourceText, codes] = value.split(",code=");
  if (!sourceText.consume_front("arch=") || !consumeVirtualPrefix(sourceText) ||
      splitArchList(codes.trim("[]\\")).empty())
    return usageError("cannot read -gencode '" + value +
                      "'\n  for example: -gencode arch=compute_90,code=sm_90");
  auto source = parseAs(sourceText, ("compute_" + sourceText).str());
  if (!source)
    return source.takeError();

  for (const StringRef item : splitArchList(codes.trim("[]\\"))) {
    StringRef number = item;
    const bool isPtx = consumeVirtualPrefix(number);
    auto code = parseAs(number, item);
    if (!code)
      return code.takeError();
    if (isPtx ? *code != *source : !assemblesTo(*source, *code))
      return usageError("-gencode cannot make " + item + " from " + source->virtualName());
    if (isPtx)
      named_[*source].jit = true;
    else
      named_[*source].cubins.insert(*code);
  }
  return llvm::Error::success();
}

llvm::Expected<ArchMap>
ArchList::resolve(targets::CudaVersion toolkit,
                  llvm::function_ref<std::vector<unsigned>()> localGpus) const {
  const auto supported = [&](Arch arch) {
    return targets::firstPtxFor(arch) <= targets::newestPtxFor(toolkit);
  };
  for (const auto &[source, uses] : named_)
    for (const Arch arch : llvm::concat<const Arch>(llvm::ArrayRef(source), uses.cubins))
      if (!supported(arch))
        return failure(
            arch.name() + " needs CUDA " +
            targets::cudaVersionText(targets::firstDriverFor(targets::firstPtxFor(arch))) +
            " or later; the toolkit in use is CUDA " + targets::cudaVersionText(toolkit));

  std::vector<Arch> known = targets::allArchs();
  std::erase_if(
      known, [&](Arch arch) { return arch.suffix != targets::Suffix::None || !supported(arch); });

  ArchMap archs = named_;
  for (const Arch arch : known)
    if (all_ || (allMajor_ && (arch.minor() == 0 || arch == known.front())))
      addBoth(archs, arch);
  if (native_ || empty()) {
    const std::vector<unsigned> gpus = localGpus();
    for (const unsigned sm : gpus)
      addLocalGpu(archs, sm, known);
    if (native_ && gpus.empty())
      warn("'native' found no GPU" + (archs.empty() ? "; using " + known.front().name() : ""));
  }
  if (archs.empty())
    addBoth(archs, known.front());
  dropRepeatedCubins(archs);
  return archs;
}

} // namespace opencuda
