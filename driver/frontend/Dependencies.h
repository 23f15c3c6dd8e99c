// Gathers what each pass read, for one dependency file that covers them all.
#pragma once

#include <clang/Frontend/Utils.h>

namespace opencuda {

class ReadList : public clang::DependencyCollector {
public:
  bool needSystemDependencies() override { return true; }
  bool sawDependency(llvm::StringRef path, bool fromModule, bool isSystem, bool isModuleFile,
                     bool isMissing) override;

  /// What step::WriteDependencies reads: "S" or "U", for system or user, then the path, per line.
  const std::string &text() const { return text_; }

private:
  std::string text_;
};

} // namespace opencuda
