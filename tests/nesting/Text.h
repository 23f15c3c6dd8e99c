// Builds the strings that a generated program is made of.
#pragma once

#include <sstream>
#include <string>
#include <vector>

namespace opencuda::nesting {

template <typename... Parts> std::string concat(const Parts &...parts) {
  std::ostringstream text;
  (text << ... << parts);
  return text.str();
}

inline std::string commaList(const std::vector<std::string> &items) {
  std::string text;
  for (const std::string &item : items)
    text.append(text.empty() ? "" : ", ").append(item);
  return text;
}

} // namespace opencuda::nesting
