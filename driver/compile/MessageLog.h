// Merges what the jobs printed, so that a diagnostic that several passes found appears once.
#pragma once

#include "driver/plan/Plan.h"

#include <map>

namespace opencuda {

class MessageLog {
public:
  /// Adds a finished job's standard error, even if that is empty.
  void add(const Job &job, llvm::StringRef printed);

  /// The messages added since the last call, in order. One that only some architectures gave is
  /// followed by a line that names them.
  std::string take();

private:
  struct Message {
    std::string subject;
    std::string text;
    std::set<targets::Arch> archs;
    bool onHost = false;
  };

  void addMessage(const Job &job, llvm::StringRef key, llvm::StringRef text);

  std::vector<Message> messages_;
  size_t taken_ = 0;
  /// By subject and key.
  std::map<std::pair<std::string, std::string>, size_t> seen_;
  std::map<std::string, std::set<targets::Arch>> archsOf_;
};

} // namespace opencuda
