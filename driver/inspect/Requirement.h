// Whether a file would run on a GPU, by the rule that the runtime follows.
#pragma once

#include "driver/binary/Contents.h"

namespace opencuda::inspect {

using namespace binary;

struct Verdict {
  targets::Arch gpu;
  /// The labels of the images that the newest driver would choose, each once.
  std::vector<std::string> chosen;
  /// The oldest driver that loads those on that GPU. Both are empty where the file does not say.
  std::optional<targets::CudaVersion> driver;
  /// The oldest driver that finds some image in every module, such as PTX in place of a cubin.
  std::optional<targets::CudaVersion> oldestDriver;
  /// The modules that have no image for it.
  std::vector<size_t> missing;

  bool runs() const { return !chosen.empty() && missing.empty(); }
};

Verdict judge(const Contents &contents, targets::Arch gpu);

} // namespace opencuda::inspect
