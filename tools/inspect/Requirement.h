// Whether a file would run on a GPU, by the rule that the runtime follows.
#pragma once

#include "offload/image/Selection.h"
#include "tools/binary/Contents.h"
#include "tools/inspect/Gpus.h"

#include <llvm/Support/GlobPattern.h>

#include <limits>

namespace opencuda::inspect {

using namespace binary;

struct Verdict {
  Gpu gpu;
  /// The labels of the images that its driver, or else the newest, would choose, each once.
  std::vector<std::string> chosen;
  /// The oldest driver that loads those on that GPU. Both are empty where the file does not say.
  std::optional<targets::CudaVersion> driver;
  /// The oldest driver that finds some image in every module, such as PTX in place of a cubin.
  std::optional<targets::CudaVersion> oldestDriver;
  /// The modules that have no image for it.
  std::vector<size_t> missing;
  /// How many modules a library that chooses for itself has for other GPUs.
  size_t passedOver = 0;
  /// Set if the GPU's driver is too old: the first one that would do.
  std::optional<targets::CudaVersion> driverNeeded;
  /// The linked libraries, or the files of a folder, that would not run.
  std::vector<std::string> failingParts;

  bool runs() const {
    return !chosen.empty() && missing.empty() && !driverNeeded && failingParts.empty();
  }
  /// False if no module has anything for any GPU to load.
  bool hasCode() const { return !chosen.empty() || !missing.empty(); }

  /// Makes this the verdict on its file together with another.
  void include(const Verdict &part, llvm::StringRef path);
};

/// `dispatchers` names more libraries that, like NVIDIA's, keep modules for each GPU and choose
/// among them: one module with an image is all that is asked of those.
Verdict judge(const Contents &contents, const Gpu &gpu,
              llvm::ArrayRef<llvm::GlobPattern> dispatchers = {});

struct Choice {
  /// For bitcode, what linking will make.
  image::Image image;
  const Entry *entry = nullptr;
};

inline constexpr targets::CudaVersion newestDriver = std::numeric_limits<int>::max();

std::optional<Choice> choose(const Module &module, unsigned sm,
                             targets::CudaVersion driver = newestDriver,
                             image::JitPolicy policy = {});

} // namespace opencuda::inspect
