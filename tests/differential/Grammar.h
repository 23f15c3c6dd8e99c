// Rules for random text. In their files:
//
//   == name       starts a rule; each line after it is one alternative
//     indented    continues the alternative above
//   # text        is a comment
//   $(name)       stands for a random alternative of that rule
//   $(name:x)     the same, but alike wherever the alternative repeats it
//
// Deep down, a rule that names itself takes its first alternative, which must not lead back to it.
#pragma once

#include <istream>
#include <map>
#include <random>
#include <string>
#include <vector>

namespace opencuda::differential {

class Grammar {
public:
  void read(std::istream &text);

  /// Throws std::runtime_error if it meets a name that has no alternatives.
  std::string expand(const std::string &name, std::mt19937 &random, unsigned depth = 0) const;

private:
  std::map<std::string, std::vector<std::string>> rules_;
};

} // namespace opencuda::differential
