// Lines of Rust, with their indentation, width and comments.
#pragma once

#include "tools/migrate/model/Device.h"

#include <llvm/ADT/Twine.h>

namespace opencuda::migrate::rust {

class Writer {
public:
  bool fits(const llvm::Twine &text) const;

  /// Broken after commas and before operators if it is too long.
  void line(const llvm::Twine &text);
  /// `head {`, and what follows is indented.
  void open(const llvm::Twine &head);
  /// `} head {`
  void reopen(const llvm::Twine &head);
  void close();
  /// Of the arm that was opened at `position`: a short one becomes one line.
  void closeArm(size_t position);
  /// Never at the start of a block, or twice.
  void blankLine();

  /// C's comments as lines that start with `marker`.
  void comments(llvm::ArrayRef<std::string> texts, llvm::StringRef marker = "//");
  /// The index that the next line gets.
  size_t position() const { return lines_.size(); }
  void commentAfter(size_t position, llvm::StringRef text);
  void prefix(size_t position, llvm::StringRef text);
  /// A line before the one at `position`.
  void insert(size_t position, const llvm::Twine &text);

  std::string text() const;

private:
  static constexpr size_t width = 100;

  /// What stands in its outermost braces gets lines of its own.
  void unfold(llvm::StringRef text);
  void wrap(const std::string &text);

  std::vector<std::string> lines_;
  size_t indentation_ = 0;
};

} // namespace opencuda::migrate::rust
