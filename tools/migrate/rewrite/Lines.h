// The layout of a source's lines, which edits keep to.
#pragma once

#include "tools/migrate/model/Place.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

namespace opencuda::migrate {

/// "\n", or "\r\n" if the text has that.
llvm::StringRef lineEndOf(llvm::StringRef text);

/// What ends a line at `offset` and starts one of the same indentation, in a macro's definition
/// too.
std::string lineBreakAt(llvm::StringRef text, size_t offset);

/// Where an #include can go: after the opening comment, the include guard and feature macros.
size_t preambleOffset(llvm::StringRef text);

/// Marks in edited text, which `settleMarks` acts on.
std::string markOfRemoval();
std::string markOfNote(size_t index);

/// Closes up what removals left, and puts the comment of each note above its first mark's line.
std::string settleMarks(llvm::StringRef text, llvm::ArrayRef<Note> notes);

} // namespace opencuda::migrate
