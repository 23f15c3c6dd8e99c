#include "tools/migrate/rewrite/Rewriter.h"

#include "tools/migrate/rewrite/Lines.h"
#include "tools/migrate/rewrite/Pattern.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

namespace opencuda::migrate {
namespace {

using llvm::ArrayRef;
using llvm::StringRef;
using llvm::Twine;

constexpr StringRef tangledSubject = "macro";

template <typename Element> void addOnce(std::vector<Element> &list, Element element) {
  if (!llvm::is_contained(list, element))
    list.push_back(std::move(element));
}

std::string withLineBreaks(StringRef text, StringRef lineBreak) {
  llvm::SmallVector<StringRef> lines;
  text.split(lines, '\n');
  std::string result = lines.front().str();
  for (const StringRef line : llvm::drop_begin(lines)) {
    result.resize(StringRef(result).ends_with("\r") ? result.size() - 1 : result.size());
    result += lineBreak;
    // An empty line has no indentation.
    if (line.empty() && &line != &lines.back())
      result.resize(StringRef(result).rtrim(" \t").size());
    result += line;
  }
  return result;
}

/// With a.cu beside a.cpp, the first becomes a.cu.cpp.
std::string renamed(const CudaProgram &program, StringRef path, StringRef sourceExtension,
                    StringRef headerExtension) {
  const StringRef old = llvm::sys::path::extension(path);
  const StringRef extension = old == ".cu"    ? sourceExtension
                              : old == ".cuh" ? headerExtension
                                              : old;
  if (extension == old)
    return path.str();
  const std::string suffix = ("." + extension.ltrim('.')).str();
  std::string wanted = path.drop_back(old.size()).str() + suffix;
  const bool isTaken = llvm::any_of(
      program.files, [&](const File &file) { return file.path == wanted && file.path != path; });
  return isTaken ? path.str() + suffix : wanted;
}

} // namespace

Rewriter::Rewriter(const CudaProgram &program) : program_(program) {}

Rewriter::Edits *Rewriter::editsAt(Span span, const Edit &edit) {
  if (!span.empty() && partsOfPattern(edit.pattern) <= edit.parts.size())
    return &edits_[span];
  todo(span, tangledSubject, "a macro puts this code together, so it cannot be rewritten in place");
  return nullptr;
}

void Rewriter::replace(Span span, const Twine &pattern, ArrayRef<Span> parts) {
  Edit edit{pattern.str(), parts};
  Edits *edits = editsAt(span, edit);
  if (edits && !edits->replacement)
    edits->replacement = std::move(edit);
  else if (edits && *edits->replacement != edit)
    todo(span, tangledSubject, "this code needs a different translation in each of its uses");
}

void Rewriter::remove(Span span) { replace(span, markOfRemoval()); }

void Rewriter::insertBefore(Span span, const Twine &pattern, ArrayRef<Span> parts) {
  Edit edit{pattern.str(), parts};
  if (Edits *edits = editsAt(span, edit))
    addOnce(edits->before, std::move(edit));
}

void Rewriter::insertAfter(Span span, const Twine &pattern, ArrayRef<Span> parts) {
  Edit edit{pattern.str(), parts};
  if (Edits *edits = editsAt(span, edit))
    addOnce(edits->after, std::move(edit));
}

void Rewriter::addPreamble(FileId file, const Twine &lines) {
  addOnce(preambles_[file], StringRef(lines.str()).rtrim('\n').str());
}

void Rewriter::addNote(Note note) { addOnce(notes_, std::move(note)); }

void Rewriter::todo(Span place, const Twine &subject, const Twine &message) {
  addNote({Note::Kind::Todo, place, subject.str(), message.str()});
}

void Rewriter::warn(Span place, const Twine &subject, const Twine &message) {
  addNote({Note::Kind::Warning, place, subject.str(), message.str()});
}

std::string Rewriter::text(Span span) const {
  std::set<Span> open;
  return settleMarks(render(span, open), {});
}

std::multimap<unsigned, std::string> Rewriter::marksIn(Span span) const {
  std::multimap<unsigned, std::string> marks;
  for (const auto &[index, note] : llvm::enumerate(notes_))
    if (marksNotes_ && span.contains({note.place.file, note.place.begin, note.place.begin + 1}))
      marks.emplace(note.place.begin, markOfNote(index));
  return marks;
}

std::string Rewriter::copy(Span span) const {
  const auto marks = marksIn(span);
  std::string result = program_.text(span).str();
  for (const auto &[offset, mark] : llvm::reverse(marks))
    result.insert(offset - span.begin, mark);
  return result;
}

std::string Rewriter::render(Span span, std::set<Span> &open) const {
  std::string result;
  unsigned done = span.begin;
  for (auto next = edits_.lower_bound(span);
       next != edits_.end() && next->first.file == span.file && next->first.begin < span.end;
       ++next) {
    const Span edited = next->first;
    if (edited.begin < done || edited.end > span.end || open.contains(edited))
      continue;
    result += copy({span.file, done, edited.begin});
    result += renderEdited(edited, next->second, open);
    done = edited.end;
  }
  return result + copy({span.file, done, span.end});
}

std::string Rewriter::renderEdited(Span span, const Edits &edits, std::set<Span> &open) const {
  open.insert(span);
  std::string result;
  for (const Edit &edit : edits.before)
    result += expand(edit, span, open);
  if (edits.replacement) {
    const std::string replaced = expand(*edits.replacement, span, open);
    // A note on text that is gone stays where the text was.
    for (const auto &[offset, mark] : marksIn(span))
      if (!StringRef(replaced).contains(mark))
        result += mark;
    result += replaced;
  } else {
    result += render(span, open);
  }
  for (const Edit &edit : edits.after)
    result += expand(edit, span, open);
  open.erase(span);
  return result;
}

std::string Rewriter::expand(const Edit &edit, Span at, std::set<Span> &open) const {
  std::vector<std::string> parts;
  parts.reserve(edit.parts.size());
  for (const Span part : edit.parts)
    parts.push_back(render(part, open));
  return fillPattern(
      withLineBreaks(edit.pattern, lineBreakAt(program_.files[at.file].text, at.begin)), parts);
}

void Rewriter::flagOverlaps() {
  std::vector<Span> enclosing;
  for (const Span span : llvm::make_first_range(edits_)) {
    while (!enclosing.empty() &&
           (enclosing.back().file != span.file || enclosing.back().end <= span.begin))
      enclosing.pop_back();
    if (!enclosing.empty() && !enclosing.back().contains(span))
      todo(span, tangledSubject, "this code needs two translations that overlap");
    else
      enclosing.push_back(span);
  }
}

Translation Rewriter::finish(StringRef sourceExtension, StringRef headerExtension) {
  const auto newPath = [&](FileId file) {
    return renamed(program_, program_.files[file].path, sourceExtension, headerExtension);
  };
  for (const Include &include : program_.includes) {
    if (!include.file || include.name.empty() || edits_.contains(include.name))
      continue;
    const StringRef written = program_.text(include.name);
    const StringRef name =
        include.newName.empty() ? written.drop_front().drop_back() : StringRef(include.newName);
    if (const std::string path = newPath(*include.file);
        path != program_.files[*include.file].path || !include.newName.empty())
      replace(include.name, written.take_front() + name.take_front(name.find_last_of("/\\") + 1) +
                                llvm::sys::path::filename(path) + written.take_back());
  }
  for (const Note &note : program_.notes)
    addNote(note);
  flagOverlaps();
  marksNotes_ = true;

  Translation result{.notes = notes_};
  for (FileId id = 0; id < program_.files.size(); ++id) {
    const File &file = program_.files[id];
    std::set<Span> open;
    std::string text = settleMarks(render({id, 0, unsigned(file.text.size())}, open), notes_);
    if (preambles_.contains(id)) {
      const size_t at = preambleOffset(text);
      const bool joinsIncludes = StringRef(text).substr(at).starts_with("#include");
      text.insert(at,
                  withLineBreaks(llvm::join(preambles_[id], "\n") + (joinsIncludes ? "\n" : "\n\n"),
                                 lineEndOf(file.text)));
    }
    result.files.push_back({newPath(id), std::move(text),
                            file.kind == File::Kind::Header ? std::nullopt : std::optional(id),
                            file.path});
  }
  return result;
}

} // namespace opencuda::migrate
