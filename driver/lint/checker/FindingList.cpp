#include "driver/lint/checker/FindingList.h"

#include <clang/Basic/CharInfo.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

namespace opencuda::lint {
namespace {

using namespace clang;

// In two parts, since clang-tidy would take the whole word for its own.
constexpr StringRef keyword = "NO"
                              "LINT";
constexpr unsigned endOfFile = -1;

/// clang-tidy and cpplint read the same comments, and their names are not mistakes.
constexpr StringRef clangTidyGroups[] = {"abseil",      "altera",      "android",
                                         "boost",       "bugprone",    "cert",
                                         "clang",       "concurrency", "cppcoreguidelines",
                                         "darwin",      "fuchsia",     "google",
                                         "hicpp",       "linuxkernel", "llvm",
                                         "llvmlibc",    "misc",        "modernize",
                                         "mpi",         "objc",        "openmp",
                                         "performance", "portability", "readability",
                                         "zircon"};

bool isAnotherTools(StringRef name) {
  return name.contains('/') || name.contains('*') ||
         llvm::is_contained(clangTidyGroups, name.split('-').first);
}

} // namespace

FindingList::FindingList(const SourceManager &sources, ArrayRef<FileID> files, RuleSet enabled)
    : sources_(sources), enabled_(enabled) {
  for (const FileID file : files)
    if (sources.getBufferData(file).contains(keyword))
      readComments(file);
}

void FindingList::readComments(FileID file) {
  LangOptions language;
  language.LineComment = language.RawStringLiterals = language.CPlusPlus14 = true;
  Lexer lexer(file, sources_.getBufferOrFake(file), sources_, language);
  lexer.SetCommentRetentionState(true);
  Token token;
  for (lexer.LexFromRawLexer(token); token.isNot(tok::eof); lexer.LexFromRawLexer(token))
    if (token.is(tok::comment))
      readComment({sources_.getCharacterData(token.getLocation()), token.getLength()},
                  token.getLocation());
}

void FindingList::readComment(StringRef text, SourceLocation start) {
  for (size_t at = text.find(keyword); at != StringRef::npos; at = text.find(keyword, at + 1)) {
    const SourceLocation location = start.getLocWithOffset(at);
    const StringRef rest = text.drop_front(at + keyword.size());
    const StringRef form = rest.take_while([](char c) { return isAsciiIdentifierContinue(c); });
    if (!llvm::is_contained({"", "NEXTLINE", "BEGIN", "END"}, form))
      continue;
    const RuleSet rules = readRuleList(rest.drop_front(form.size()), location);
    const FileID file = sources_.getFileID(location);
    const unsigned line = sources_.getSpellingLineNumber(location) + (form == "NEXTLINE");
    if (form != "END") {
      silences_.push_back({file, line, form == "BEGIN" ? endOfFile : line, rules});
      continue;
    }
    for (Silence &open : llvm::reverse(silences_))
      if (open.file == file && open.lastLine == endOfFile && (rules.all() || open.rules == rules)) {
        open.lastLine = line;
        break;
      }
  }
}

RuleSet FindingList::readRuleList(StringRef text, SourceLocation location) {
  // After a space, words in brackets may be a reason instead.
  const StringRef spaced = text.ltrim(" \t");
  const StringRef list = spaced.substr(1).take_until([](char c) { return c == ')' || c == '\n'; });
  if (!text.starts_with("(") &&
      !(spaced.starts_with("(") && list.ltrim().starts_with_insensitive("CG")))
    return RuleSet().set();
  llvm::SmallVector<StringRef> names;
  llvm::SplitString(list, names, ",; \t\r");
  RuleSet rules;
  for (const StringRef name : names) {
    const RuleSet named = rulesNamed(name);
    if (named.none() && !isAnotherTools(name))
      report(Rule::BadInput, Node{.location = location},
             "unknown rule '" + name + "' in " + keyword,
             "opencuda lint --list-rules names them all");
    rules |= named;
  }
  return rules;
}

/// The comment may be on any line of the node, or of a macro that it comes from.
bool FindingList::isSilenced(Rule rule, const Node &node) const {
  const auto covers = [&](SourceLocation first, SourceLocation last) {
    return llvm::any_of(silences_, [&](const Silence &silence) {
      return silence.rules[static_cast<size_t>(rule)] &&
             silence.file == sources_.getFileID(first) &&
             silence.lastLine >= sources_.getSpellingLineNumber(first) &&
             silence.firstLine <= sources_.getSpellingLineNumber(last);
    });
  };
  for (SourceLocation level = node.location; level.isMacroID();
       level = sources_.getImmediateExpansionRange(level).getBegin())
    if (covers(sources_.getSpellingLoc(level), sources_.getSpellingLoc(level)))
      return true;
  const CharSourceRange range =
      sources_.getExpansionRange(node.range.isValid() ? node.range : SourceRange(node.location));
  return range.isValid() && covers(range.getBegin(), range.getEnd());
}

void FindingList::report(Rule rule, const Node &at, const Twine &message, const Twine &hint,
                         const Node *related) {
  if (rule != Rule::BadInput && (!enabled_[static_cast<size_t>(rule)] || isSilenced(rule, at) ||
                                 (related && isSilenced(rule, *related))))
    return;
  const PresumedLoc place = sources_.getPresumedLoc(
      at.location.isValid() ? sources_.getFileLoc(at.location)
                            : sources_.getLocForStartOfFile(sources_.getMainFileID()));
  Finding finding{
      .file = place.isValid()
                  ? place.getFilename()
                  : sources_.getFileEntryRefForID(sources_.getMainFileID())->getName().str(),
      .line = place.isValid() ? place.getLine() : 1,
      .column = place.isValid() ? place.getColumn() : 1,
      .rule = rule,
      .isError = infoOf(rule).isError,
      .message = message.str(),
      .hint = hint.str(),
      .handover = rule == Rule::UncheckedLaunch ? handoverOf(at) : Handover{}};
  if (keys_.insert(finding.key()).second)
    findings_.push_back(std::move(finding));
}

std::string FindingList::placeOf(const Node &node, const Node &from) const {
  const PresumedLoc place = sources_.getPresumedLoc(sources_.getFileLoc(node.location));
  const PresumedLoc origin = sources_.getPresumedLoc(sources_.getFileLoc(from.location));
  if (place.isInvalid() || origin.isInvalid())
    return "an unknown line";
  const std::string line = std::to_string(place.getLine());
  return place.getFileID() == origin.getFileID()
             ? "line " + line
             : llvm::sys::path::filename(place.getFilename()).str() + ":" + line;
}

std::vector<Finding> FindingList::take() {
  sortByPlace(findings_);
  return std::move(findings_);
}

} // namespace opencuda::lint
