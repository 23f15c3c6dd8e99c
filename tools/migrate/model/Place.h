// Places in the user's files, and what the report says about them.
#pragma once

#include <compare>
#include <string>

namespace opencuda::migrate {

/// An index into CudaProgram::files.
using FileId = unsigned;

/// Bytes of a file as they are written: what a macro produces lies in the macro's definition or in
/// its argument. Empty for code that is not one piece of the user's text.
struct Span {
  FileId file = 0;
  unsigned begin = 0;
  unsigned end = 0;

  bool empty() const { return begin == end; }
  bool contains(Span other) const {
    return file == other.file && begin <= other.begin && other.end <= end;
  }
  auto operator<=>(const Span &) const = default;
};

struct Note {
  enum class Kind {
    /// Left untranslated. The output has a TODO(opencuda) there, and the exit status is 1.
    Todo,
    /// Translated, with a difference that the user should know of.
    Warning,
  };

  Kind kind = Kind::Todo;
  Span place;
  /// A CUDA name, or a few words such as "inline PTX".
  std::string subject;
  /// One sentence with no full stop, which names the subject and the cause.
  std::string message;

  auto operator<=>(const Note &) const = default;
};

/// What the output says at the note's place, without the comment's delimiters.
inline std::string commentOf(const Note &note) {
  return (note.kind == Note::Kind::Todo ? "TODO(opencuda): " : "WARNING(opencuda): ") +
         note.message;
}

} // namespace opencuda::migrate
