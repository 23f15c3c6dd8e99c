// Turns the rules' reports into findings, but for those that are disabled or silenced.
#pragma once

#include "driver/lint/checker/Finding.h"
#include "driver/lint/rules/Checks.h"

namespace opencuda::lint {

class FindingList : public Reporter {
public:
  /// Reads the silencing comments of `files`.
  FindingList(const clang::SourceManager &sources, llvm::ArrayRef<clang::FileID> files,
              RuleSet enabled);

  void report(Rule rule, const Node &at, const llvm::Twine &message, const llvm::Twine &hint,
              const Node *related = nullptr) override;
  std::string placeOf(const Node &node, const Node &from) const override;

  /// By file and line.
  std::vector<Finding> take();

private:
  struct Silence {
    clang::FileID file;
    unsigned firstLine;
    unsigned lastLine;
    RuleSet rules;
  };

  void readComments(clang::FileID file);
  void readComment(llvm::StringRef text, clang::SourceLocation start);
  RuleSet readRuleList(llvm::StringRef text, clang::SourceLocation location);
  bool isSilenced(Rule rule, const Node &node) const;

  const clang::SourceManager &sources_;
  RuleSet enabled_;
  std::vector<Silence> silences_;
  std::set<std::string> keys_;
  std::vector<Finding> findings_;
};

} // namespace opencuda::lint
