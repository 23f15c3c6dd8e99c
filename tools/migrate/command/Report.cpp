#include "tools/migrate/command/Report.h"

#include "driver/support/Files.h"
#include "driver/support/Json.h"
#include "tools/command/Table.h"

#include <set>

namespace opencuda::migrate {
namespace {

namespace json = llvm::json;
using llvm::ArrayRef;
using llvm::StringRef;
using Entry = ProgramReport::Entry;

StringRef nameOf(Verification::Result result) {
  constexpr StringRef names[] = {"not checked", "only compiled", "ran and matched",
                                 "ran and differed", "did not build"};
  return names[size_t(result)];
}

std::string sentenceOf(const Verification &verification) {
  return nameOf(verification.result).str() +
         (verification.detail.empty() ? "" : " (" + verification.detail + ")");
}

json::Array toJson(ArrayRef<Entry> entries) {
  json::Array result;
  for (const Entry &entry : entries)
    result.push_back(json::Object{{"file", jsonText(entry.file)},
                                  {"line", entry.line},
                                  {"subject", jsonText(entry.subject)},
                                  {"message", jsonText(entry.message)}});
  return result;
}

json::Array toJson(ArrayRef<std::string> paths) {
  return json::Array(llvm::map_range(paths, jsonText));
}

/// No more than Markdown needs, so that names can still be searched for.
std::string escaped(StringRef text) {
  std::string result;
  bool isCode = false;
  for (const auto &[at, letter] : llvm::enumerate(text)) {
    isCode ^= letter == '`';
    const bool endsEmphasis =
        letter == '_' && text.substr(at).ltrim('_').take_while(llvm::isAlnum).empty();
    if (letter == '|' || (!isCode && (endsEmphasis || StringRef("\\*<[").contains(letter))))
      result += '\\';
    result += letter == '\n' ? ' ' : letter;
  }
  return result;
}

void writeTable(llvm::raw_ostream &out, StringRef title, ArrayRef<Entry> entries) {
  if (entries.empty())
    return;
  out << "\n### " << title << "\n\n| In the input | What |\n|---|---|\n";
  for (const Entry &entry : entries)
    out << "| " << escaped(entry.file) << ':' << entry.line << " | " << escaped(entry.message)
        << " |\n";
}

} // namespace

void ProgramReport::addNotes(const CudaProgram &program, ArrayRef<Note> notes) {
  std::set<std::pair<Note::Kind, Entry>> sorted;
  for (const Note &note : notes)
    sorted.emplace(note.kind, Entry{program.files[note.place.file].origin, program.line(note.place),
                                    note.subject, note.message});
  for (const auto &[kind, entry] : sorted)
    (kind == Note::Kind::Todo ? todos : warnings).push_back(entry);
}

bool ProgramReport::needsWork() const {
  return !error.empty() || !todos.empty() ||
         verification.result == Verification::Result::Differed ||
         verification.result == Verification::Result::DidNotBuild;
}

json::Value Report::toJson() const {
  json::Array list;
  for (const ProgramReport &program : programs)
    list.push_back(json::Object{
        {"name", jsonText(program.name)},
        {"folder", program.folder.empty() ? "." : jsonText(program.folder)},
        {"error", program.error.empty() ? json::Value(nullptr) : jsonText(program.error)},
        {"files", migrate::toJson(program.files)},
        {"todos", migrate::toJson(program.todos)},
        {"warnings", migrate::toJson(program.warnings)},
        {"verification", json::Object{{"result", nameOf(program.verification.result)},
                                      {"detail", jsonText(program.verification.detail)}}}});
  return json::Object{{"version", 1},
                      {"target", target->name},
                      {"programs", std::move(list)},
                      {"kept_edits", migrate::toJson(keptFiles)}};
}

std::string Report::toMarkdown() const {
  std::string text;
  llvm::raw_string_ostream out(text);
  out << "# Migration from CUDA to " << target->title << '\n';
  for (const std::string &file : keptFiles)
    out << '\n' << escaped(file) << " has your edits, and was not written again.\n";
  for (const ProgramReport &program : programs) {
    out << "\n## " << escaped(program.name) << "\n\n";
    if (!program.error.empty()) {
      out << "Not translated: " << escaped(program.error) << '\n';
      continue;
    }
    out << "- Check: " << escaped(sentenceOf(program.verification)) << '\n'
        << "- Left to do: " << program.todos.size() << '\n'
        << "- Warnings: " << program.warnings.size() << '\n'
        << "- To build and run: `make "
        << (program.folder.empty() ? "" : "-C " + program.folder + " ") << "run`\n";
    writeTable(out, "Left to do", program.todos);
    writeTable(out, "Warnings", program.warnings);
  }
  return text;
}

std::string Report::toText() const {
  std::string text;
  llvm::raw_string_ostream out(text);
  for (const ProgramReport &program : programs) {
    if (!program.error.empty())
      continue;
    for (const auto &[label, entries] :
         {std::pair{"warning", &program.warnings}, {"todo", &program.todos}})
      for (const Entry &entry : *entries)
        out << entry.file << ':' << entry.line << ": " << label << ": " << entry.message << " ["
            << target->name << "]\n";
    out << (program.folder.empty() ? folder : joinPath(folder, program.folder)) << ": "
        << counted(program.todos.size(), "TODO") << ", "
        << counted(program.warnings.size(), "warning") << "; " << sentenceOf(program.verification)
        << '\n';
  }
  return text;
}

} // namespace opencuda::migrate
