#include "runtime/openmp/SourceRecord.h"

#include <algorithm>
#include <mutex>
#include <set>
#include <span>
#include <string>

namespace opencuda::openmp {

SourceRecord::SourceRecord(const char *text) {
  std::string_view rest = text ? text : "";
  if (!rest.starts_with(';') || !rest.ends_with(";;") || rest.size() < 3)
    return;
  rest = rest.substr(1, rest.size() - 3);
  for (std::string_view *field : {&column, &line, &second}) {
    const size_t separator = rest.rfind(';');
    if (separator == rest.npos)
      return;
    *field = rest.substr(separator + 1);
    rest = rest.substr(0, separator);
  }
  if (rest != "unknown")
    first = rest;
}

const char *parsable(const char *text) {
  const SourceRecord record(text);
  if (record.first.find(';') == record.first.npos)
    return text;
  std::string copy = text;
  std::ranges::replace(std::span(copy).subspan(1, record.first.size()), ';', ':');
  static std::mutex mutex;
  static auto &copies = *new std::set<std::string>;
  const std::scoped_lock lock(mutex);
  return copies.insert(std::move(copy)).first->c_str();
}

} // namespace opencuda::openmp
