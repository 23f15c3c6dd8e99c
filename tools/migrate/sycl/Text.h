// Small questions about the user's text that the analysis does not answer.
#pragma once

#include "tools/migrate/model/CudaProgram.h"

#include <llvm/ADT/SmallVector.h>

namespace opencuda::migrate::sycl {

using llvm::StringRef;

/// The names and keywords of a text, in order, less members after . or ->, comments and strings.
llvm::SmallVector<StringRef> wordsOf(StringRef text);
bool mentions(StringRef text, StringRef word);

/// With spaces for its comments and for what its strings hold.
std::string withoutComments(StringRef text);

/// The code of the file on either side, without the spaces next to the span.
StringRef textBefore(const CudaProgram &program, Span span);
StringRef textAfter(const CudaProgram &program, Span span);

/// With the semicolon that follows it, if one does.
Span withSemicolon(const CudaProgram &program, Span span);

/// The bracket that pairs with the one at `offset`, in either direction.
std::optional<size_t> partnerOf(StringRef text, size_t offset);

/// The statements directly in a body.
std::vector<Span> statementsOf(const CudaProgram &program, Span body);
/// The innermost one that holds `part`; empty if there is none.
Span statementAround(const CudaProgram &program, Span body, Span part);

/// The ns of "ns::name", and the name.
StringRef scopeOf(StringRef qualified);
StringRef unqualified(StringRef qualified);

/// As a pattern that gives it.
std::string escaped(StringRef text);
std::string replaceAll(StringRef text, StringRef from, StringRef to);

/// One level of indentation, as the file has it.
std::string indentationOf(const File &file);

/// Marks a text, for `applyIndentation` to add `step` to each line that starts within it.
std::string indented(StringRef step, StringRef text);
std::string applyIndentation(StringRef text);

} // namespace opencuda::migrate::sycl
