// The steps from device bitcode to a fat binary, which compiling and linking share.
#pragma once

#include "driver/plan/Planner.h"

namespace opencuda {

class FatbinPlanner {
public:
  /// `stem` starts the name of each intermediate file.
  FatbinPlanner(const BuildContext &context, image::Model model, DeviceSettings settings,
                std::string stem);

  /// Appends to `job` the steps that make PTX and cubins for its architecture. With no
  /// assembler, PTX for the driver stands in for every cubin.
  void addArch(Job &job, const PtxUses &wanted, std::vector<std::string> bitcode);

  std::string ptxFile(targets::Arch arch) const { return stem_ + "." + arch.name() + ".ptx"; }
  std::string cubinFile(targets::Arch arch) const { return stem_ + "." + arch.name() + ".cubin"; }

  /// Packs all that addArch has planned.
  const step::PackFatbin &pack() const { return pack_; }

private:
  Command assembler() const;

  const BuildContext &context_;
  image::Model model_;
  DeviceSettings settings_;
  std::string stem_;
  step::PackFatbin pack_;
};

/// --no-ptx contradicts an architecture that is PTX only.
llvm::Error checkPtxIsKept(const ArchMap &archs, const DeviceSettings &settings);

} // namespace opencuda
