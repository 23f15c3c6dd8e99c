// How a machine's GPUs and network cards are wired, from what `nvidia-smi topo -m` prints.
#pragma once

#include <llvm/Support/Error.h>

#include <string>
#include <vector>

namespace opencuda::deploy {

struct Topology {
  struct Gpu {
    /// "GPU0"
    std::string name;
    /// To each GPU and each card, in nvidia-smi's words: "X", "NV12", "PIX".
    std::vector<std::string> gpuLinks;
    std::vector<std::string> cardLinks;
    /// "0-15,32-47" and "0"; empty where they are not given.
    std::string cpus;
    std::string numaNode;
  };

  std::vector<Gpu> gpus;
  std::vector<std::string> cards;

  /// The cards with the shortest path from that GPU.
  std::vector<std::string> nearestCards(const Gpu &gpu) const;
  /// Each set of two or more GPUs that NVLinks join, directly or through one another.
  std::vector<std::vector<size_t>> nvlinkGroups() const;
};

/// Text before and after the matrix is skipped. Errors name the line, but not the file.
llvm::Expected<Topology> parseTopology(llvm::StringRef text);

/// "12 NVLinks" for "NV12"; empty for a word that is no link.
std::string linkMeaning(llvm::StringRef link);

} // namespace opencuda::deploy
