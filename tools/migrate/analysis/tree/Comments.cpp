#include "tools/migrate/analysis/tree/Comments.h"

#include <clang/AST/ASTContext.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>

namespace opencuda::migrate::device {
namespace {

using namespace clang;
using Mark = CommentIndex::Mark;

std::vector<Mark> findMarks(const ASTContext &context, FileID file) {
  const SourceManager &sources = context.getSourceManager();
  Lexer lexer(file, sources.getBufferOrFake(file), sources, context.getLangOpts());
  lexer.SetCommentRetentionState(true);
  std::vector<Mark> marks;
  bool followsHash = false;
  bool isOnCondition = false;
  Token token;
  for (lexer.LexFromRawLexer(token); token.isNot(tok::eof); lexer.LexFromRawLexer(token)) {
    const unsigned begin = sources.getFileOffset(token.getLocation());
    const unsigned end = begin + token.getLength();
    isOnCondition &= !token.isAtStartOfLine();
    if (token.is(tok::comment) && !isOnCondition)
      marks.push_back({Mark::Kind::Comment, begin, end});
    if (followsHash && token.is(tok::raw_identifier)) {
      const StringRef word = token.getRawIdentifier();
      const bool opens = word.starts_with("if");
      isOnCondition = opens || word.starts_with("el") || word == "endif";
      if (isOnCondition)
        marks.push_back({opens ? Mark::Kind::OpensBranch : Mark::Kind::ClosesBranch, begin, end});
    }
    followsHash = token.is(tok::hash) && token.isAtStartOfLine();
  }
  return marks;
}

/// How many lines end in the white space before an offset.
size_t breaksBefore(StringRef text, unsigned offset) {
  const StringRef before = text.take_front(offset);
  return before.drop_front(before.rtrim().size()).count('\n');
}

} // namespace

CommentIndex::Reader CommentIndex::readFrom(SourceLocation location) {
  const SourceManager &sources = context_.getSourceManager();
  const auto [file, offset] = sources.getDecomposedExpansionLoc(location);
  Reader reader;
  reader.index_ = this;
  if (file.isInvalid())
    return reader;
  const auto [marks, isNew] = files_.try_emplace(file);
  if (isNew)
    marks->second = findMarks(context_, file);
  reader.file_ = file;
  reader.text_ = sources.getBufferData(file);
  reader.left_ = ArrayRef(marks->second).drop_while([&](Mark mark) { return mark.begin < offset; });
  return reader;
}

Comments CommentIndex::Reader::takeBefore(SourceLocation location) {
  const auto [file, offset] =
      index_->context_.getSourceManager().getDecomposedExpansionLoc(location);
  Comments comments;
  if (file != file_)
    return comments;
  comments.followsBlankLine = breaksBefore(text_, offset) > 1;
  // A branch that opens and closes with no statement in it was skipped.
  std::optional<size_t> beforeBranch;
  for (; !left_.empty() && left_.front().begin < offset; left_ = left_.drop_front()) {
    const Mark mark = left_.front();
    if (mark.kind == Mark::Kind::Comment) {
      comments.followsBlankLine |= breaksBefore(text_, mark.begin) > 1;
      comments.before.push_back(text_.slice(mark.begin, mark.end).rtrim().str());
      continue;
    }
    if (mark.kind == Mark::Kind::ClosesBranch && beforeBranch)
      comments.before.resize(*beforeBranch);
    beforeBranch = comments.before.size();
  }
  return comments;
}

void CommentIndex::Reader::takeThrough(SourceLocation last, Comments &comments) {
  const ASTContext &context = index_->context_;
  const SourceManager &sources = context.getSourceManager();
  if (last.isInvalid())
    return;
  last = sources.getExpansionRange(last).getEnd();
  llvm::append_range(comments.before, takeBefore(last).before);
  if (left_.empty() || left_.front().kind != Mark::Kind::Comment ||
      sources.getFileID(last) != file_)
    return;
  const unsigned end =
      sources.getFileOffset(last) + Lexer::MeasureTokenLength(last, sources, context.getLangOpts());
  if (!text_.slice(end, left_.front().begin).trim(" \t;,").empty())
    return;
  comments.after = text_.slice(left_.front().begin, left_.front().end).rtrim().str();
  left_ = left_.drop_front();
}

Comments CommentIndex::around(SourceRange declaration) {
  Comments comments;
  Reader rest = readFrom(declaration.getEnd());
  if (rest.file_.isInvalid())
    return comments;
  rest.takeThrough(declaration.getEnd(), comments);
  comments.before.clear();

  const auto [file, offset] =
      context_.getSourceManager().getDecomposedExpansionLoc(declaration.getBegin());
  const StringRef text = rest.text_;
  size_t top = text.take_front(offset).rfind('\n') + 1;
  if (file != rest.file_ || text.slice(top, offset).find_first_of(";{},") != StringRef::npos)
    return comments;
  for (const Mark mark : llvm::reverse(files_[file])) {
    if (mark.end > top)
      continue;
    const StringRef gap = text.slice(mark.end, top);
    if (!gap.trim().empty() || gap.count('\n') > 1 ||
        (mark.begin > 0 && breaksBefore(text, mark.begin) == 0) || mark.kind != Mark::Kind::Comment)
      break;
    comments.before.insert(comments.before.begin(), text.slice(mark.begin, mark.end).rtrim().str());
    top = mark.begin;
  }
  comments.followsBlankLine = breaksBefore(text, top) > 1;
  return comments;
}

} // namespace opencuda::migrate::device
