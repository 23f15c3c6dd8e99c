// The front end's command line for each pass over one source.
#pragma once

#include "driver/plan/Planner.h"

namespace opencuda {

inline constexpr const char *cudaHeader = "__opencuda_prelude.h";
inline constexpr const char *cudaCommonHeader = "__opencuda_common.h";
inline constexpr const char *openmpHeader = "__opencuda_openmp.h";

class PassLines {
public:
  PassLines(BuildContext &context, const Source &source, const SourceText &text);

  uint32_t sourceId() const { return sourceId_; }

  /// Does the whole of what the user asked, for the host. `output` is the name that Clang derives
  /// others from, such as a dependency file's; `stage` is -E, -S or -c.
  llvm::Expected<ClangLine> host(const char *stage, llvm::StringRef output);

  /// For any architecture; forArch() completes it.
  llvm::Expected<ClangLine> device(image::Model model, const char *stage);

  static ClangLine forArch(ClangLine line, targets::Arch arch);

  /// Without what names the outputs, since a pass is a step towards them.
  static ClangLine forParsing(ClangLine line);

private:
  /// `device` is the model of a device pass, and unset for the host's.
  std::vector<std::string> userFlags(std::optional<image::Model> device) const;
  llvm::Expected<ClangLine> translate(std::vector<std::string> flags,
                                      std::optional<image::Model> device);
  void addCudaFlags(ClangLine &line) const;
  void addOpenMPFlags(ClangLine &line, image::Model model) const;

  BuildContext &context_;
  const Invocation &invocation_;
  const Source &source_;
  std::string path_;
  uint32_t sourceId_;
};

} // namespace opencuda
