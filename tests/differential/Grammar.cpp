#include "tests/differential/Grammar.h"

#include <algorithm>
#include <stdexcept>

namespace opencuda::differential {
namespace {

constexpr unsigned deepest = 6;

} // namespace

void Grammar::read(std::istream &text) {
  std::string name;
  for (std::string line; std::getline(text, line);) {
    if (line.empty() || line.starts_with("# "))
      continue;
    if (line.starts_with("== "))
      name = line.substr(3);
    else if (line.starts_with("  ") && !rules_[name].empty())
      rules_[name].back() += "\n" + line.substr(2);
    else
      rules_[name].push_back(line);
  }
}

std::string Grammar::expand(const std::string &name, std::mt19937 &random, unsigned depth) const {
  const auto rule = rules_.find(name);
  if (rule == rules_.end())
    throw std::runtime_error("no rule is called '" + name + "'");
  const std::vector<std::string> &alternatives = rule->second;
  const bool isRecursive = std::ranges::any_of(alternatives, [&](const std::string &alternative) {
    return alternative.find("$(" + name + ")") != std::string::npos;
  });
  std::string text =
      alternatives[isRecursive && depth >= deepest ? 0 : random() % alternatives.size()];

  std::map<std::string, std::string> kept;
  for (size_t start = text.find("$("); start != std::string::npos; start = text.find("$(", start)) {
    const size_t end = text.find(')', start);
    const std::string reference = text.substr(start + 2, end - start - 2);
    const size_t colon = reference.find(':');
    if (colon == std::string::npos || !kept.contains(reference))
      kept[reference] = expand(reference.substr(0, colon), random, depth + 1);
    text.replace(start, end + 1 - start, kept[reference]);
  }
  return text;
}

} // namespace opencuda::differential
