#include "tools/migrate/analysis/Places.h"

#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>

namespace opencuda::migrate {

using clang::SourceLocation;
using clang::SourceRange;

Places::FileFacts Places::describe(clang::FileID file) {
  const auto [known, isNew] = known_.try_emplace(file);
  const clang::OptionalFileEntryRef entry =
      isNew ? sources_.getFileEntryRefForID(file) : std::nullopt;
  if (!entry)
    return known->second;
  const bool isSystem =
      clang::SrcMgr::isSystem(sources_.getSLocEntry(file).getFile().getFileCharacteristic());
  if (file != sources_.getMainFileID() && files_.isCudaHeader(entry->getName(), isSystem))
    return known->second = {.origin = Origin::Cuda};
  if (!isSystem && sources_.isLocalFileID(file))
    if (const std::optional<FileId> id = llvm::expectedToOptional(files_.add(entry->getName())))
      known->second = {Origin::User, id};
  return known->second;
}

Origin Places::origin(SourceLocation location) {
  return spellingOrigin(sources_.getExpansionLoc(location));
}

Origin Places::spellingOrigin(SourceLocation location) {
  return location.isValid() ? describe(sources_.getFileID(sources_.getSpellingLoc(location))).origin
                            : Origin::System;
}

Places::End Places::tokenAt(SourceLocation location, bool isExact) const {
  return {location,
          clang::Lexer::MeasureTokenLength(sources_.getSpellingLoc(location), sources_, language_),
          isExact};
}

Span Places::between(End first, End last) {
  const auto [file, begin] = sources_.getDecomposedSpellingLoc(first.location);
  const auto [lastFile, lastBegin] = sources_.getDecomposedSpellingLoc(last.location);
  const std::optional<FileId> id = fileOf(file);
  if (!id || file != lastFile || lastBegin < begin)
    return {};
  return withoutLeadingSplice(files_.program(), {*id, begin, lastBegin + last.length});
}

Span Places::spelling(SourceLocation location) {
  if (spellingOrigin(location) != Origin::User)
    return {};
  const End token = tokenAt(location, /*isExact=*/true);
  return between(token, token);
}

/// The token, then what stands for it at each level up to the file: a parameter, or a macro's use.
llvm::SmallVector<Places::End> Places::climb(End start, bool isLast) const {
  llvm::SmallVector<End> levels{start};
  while (levels.back().location.isMacroID()) {
    const auto [location, length, wasExact] = levels.back();
    const clang::CharSourceRange use = sources_.getImmediateExpansionRange(location);
    // The parser has split a `>>`.
    if (use.isCharRange()) {
      levels.push_back({use.getBegin(), length, wasExact});
      continue;
    }
    const bool isAtEdge =
        isLast ? sources_.isAtEndOfImmediateMacroExpansion(location.getLocWithOffset(length))
               : sources_.isAtStartOfImmediateMacroExpansion(location);
    levels.push_back(tokenAt(isLast ? use.getEnd() : use.getBegin(), wasExact && isAtEdge));
  }
  return levels;
}

void Places::addReadings(End first, End last, llvm::SmallVector<Reading> &readings) {
  // The tokens of one argument may lie in several of Clang's files, which share their parameter.
  const auto owner = [&](End end) {
    SourceLocation parameter;
    return sources_.isMacroArgExpansion(end.location, &parameter)
               ? std::pair(clang::FileID(), parameter)
               : std::pair(sources_.getFileID(end.location), SourceLocation());
  };
  const llvm::SmallVector<End> lasts = climb(last, /*isLast=*/true);
  for (End begin : climb(first, /*isLast=*/false))
    for (End end : lasts) {
      if (owner(begin) != owner(end))
        continue;
      if (const clang::FileID piece = owner(begin).first; piece.isInvalid()) {
        begin.location = sources_.getImmediateSpellingLoc(begin.location);
        end.location = sources_.getImmediateSpellingLoc(end.location);
        addReadings(begin, end, readings);
      } else if (const Span span = between(begin, end); !span.empty()) {
        readings.push_back({span, piece, begin.isExact && end.isExact});
      }
      break;
    }
}

llvm::SmallVector<Reading> Places::readings(SourceRange range) {
  llvm::SmallVector<Reading> readings;
  if (range.isValid())
    addReadings(tokenAt(range.getBegin(), /*isExact=*/true),
                tokenAt(range.getEnd(), /*isExact=*/true), readings);
  return readings;
}

Reading Places::exact(SourceRange range) {
  const Reading reading = nearest(range);
  return reading.isExact ? reading : Reading();
}

Reading Places::nearest(SourceRange range) {
  const llvm::SmallVector<Reading> all = readings(range);
  for (const Reading &reading : all)
    if (reading.isExact)
      return reading;
  return all.empty() ? Reading() : all.front();
}

Reading Places::within(SourceRange range, const Reading &whole) {
  Reading widest;
  for (const Reading &reading : readings(range))
    if (reading.piece == whole.piece && whole.span.contains(reading.span) &&
        reading.span != whole.span && (widest.span.empty() || !widest.span.contains(reading.span)))
      widest = reading;
  return widest;
}

} // namespace opencuda::migrate
