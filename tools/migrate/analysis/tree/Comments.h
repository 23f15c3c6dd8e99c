// The comments of a source, and which piece of code each belongs to.
#pragma once

#include "tools/migrate/model/Device.h"

#include <clang/Basic/SourceLocation.h>
#include <llvm/ADT/ArrayRef.h>

#include <map>

namespace clang {
class ASTContext;
}

namespace opencuda::migrate::device {

class CommentIndex {
public:
  explicit CommentIndex(const clang::ASTContext &context) : context_(context) {}

  /// A comment, or a directive that opens or closes a conditional branch.
  struct Mark {
    enum class Kind { Comment, OpensBranch, ClosesBranch } kind = Kind::Comment;
    unsigned begin = 0, end = 0;
  };

  /// Hands out the comments of a function's body in order, each once.
  class Reader {
  public:
    /// What is left up to there.
    Comments takeBefore(clang::SourceLocation location);
    /// Adds those within the code that ends there, and the one that follows it on its line.
    void takeThrough(clang::SourceLocation last, Comments &comments);

  private:
    friend CommentIndex;
    const CommentIndex *index_ = nullptr;
    clang::FileID file_;
    llvm::StringRef text_;
    llvm::ArrayRef<Mark> left_;
  };

  Reader readFrom(clang::SourceLocation location);
  /// The lines right above a declaration, and the comment that follows it on its line.
  Comments around(clang::SourceRange declaration);

private:
  const clang::ASTContext &context_;
  std::map<clang::FileID, std::vector<Mark>> files_;
};

} // namespace opencuda::migrate::device
