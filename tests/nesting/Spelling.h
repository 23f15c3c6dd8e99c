// The pieces of source that concern one variable.
#pragma once

#include "tests/nesting/Model.h"

namespace opencuda::nesting {

/// Where the parts of a variable's declaration go.
struct Declaration {
  std::string global;
  std::string member;
  std::string inCaller;
  std::string parameter;
  std::string argument;
  std::string local;
};

/// A variable as the code at one level, or on the host, sees it.
class Spelling {
public:
  Spelling(const Region &region, const Variable &variable, int level)
      : region_(region), variable_(variable), level_(level) {}

  Declaration declaration() const;
  std::string orphanParameter() const;
  std::string orphanArgument() const;

  /// The expression for the variable, and the item of a map, motion or reduction clause.
  std::string name() const;
  std::string section(Motion motion = Motion::Section) const;
  std::string sharingClause() const;

  /// Statements. Each argument is an expression.
  std::string assign(const std::string &step) const;
  std::string observe(const std::string &iteration) const;
  std::string use(const std::string &iteration, Memory memory) const;
  std::string wrapped(const std::string &statement) const;
  std::string check(const char *when, const std::vector<int> &expected) const;

private:
  bool isPassed() const { return level_ >= region_.firstOrphan && region_.passes(variable_); }
  bool isPointer() const { return region_.isPointerAt(variable_, level_); }
  std::string identifier(const char *prefix = "v") const;
  std::string type(bool isDependent) const;
  std::string bounds(int firstDimension) const;
  std::string declarator(const std::string &name, bool asPointer) const;
  std::string initialiser() const;
  std::string reductionItem() const;
  std::string element() const;
  std::string forElements(const std::string &statement) const;
  std::string make(const std::string &number) const;
  std::string value() const;
  std::string reduce(const std::string &term, Memory memory) const;

  const Region &region_;
  const Variable &variable_;
  int level_;
};

} // namespace opencuda::nesting
