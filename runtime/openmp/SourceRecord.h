// Clang describes a construct as ";file;function;line;column;;" and a list item as
// ";expression;file;line;column;;", and does not escape the semicolons of a path.
#pragma once

#include <string_view>

namespace opencuda::openmp {

/// The fields are found from the right. Each is empty where Clang knew nothing.
struct SourceRecord {
  /// `text` may be null.
  explicit SourceRecord(const char *text);

  std::string_view first;
  std::string_view second;
  std::string_view line;
  std::string_view column;
};

/// `text` itself, or a lasting copy without the semicolons on which libomptarget would abort.
const char *parsable(const char *text);

} // namespace opencuda::openmp
