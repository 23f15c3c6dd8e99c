#include "tools/lint/Sarif.h"

#include "driver/support/Installation.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

namespace opencuda::lint {
namespace {

using llvm::json::Array;
using llvm::json::Object;

std::string uriOf(llvm::StringRef file) {
  if (llvm::SmallString<256> folder; !llvm::sys::fs::current_path(folder))
    file.consume_front((folder + "/").str());
  std::string uri = file.starts_with("/") ? "file://" : "";
  for (const char c : file)
    if (llvm::isAlnum(c) || llvm::StringRef("/-._~").contains(c))
      uri += c;
    else
      uri += "%" + llvm::toHex(llvm::StringRef(&c, 1));
  return uri;
}

Object describe(const RuleInfo &rule) {
  return Object{{"id", rule.id},
                {"name", rule.name},
                {"shortDescription", Object{{"text", rule.summary}}},
                {"defaultConfiguration", Object{{"level", rule.isError ? "error" : "warning"}}}};
}

Object describe(const Finding &finding) {
  Object place{{"artifactLocation", Object{{"uri", uriOf(finding.file)}}},
               {"region", Object{{"startLine", finding.line}, {"startColumn", finding.column}}}};
  return Object{{"ruleId", infoOf(finding.rule).id},
                {"ruleIndex", static_cast<int>(finding.rule)},
                {"level", finding.severity()},
                {"message", Object{{"text", finding.message + "\nhint: " + finding.hint}}},
                {"locations", Array{Object{{"physicalLocation", std::move(place)}}}}};
}

} // namespace

std::string toSarif(llvm::ArrayRef<Finding> findings) {
  Array rules;
  for (const RuleInfo &rule : allRules())
    rules.push_back(describe(rule));
  Array results;
  for (const Finding &finding : findings)
    results.push_back(describe(finding));
  Object driver{
      {"name", "opencuda lint"}, {"version", productVersion()}, {"rules", std::move(rules)}};
  Object run{{"tool", Object{{"driver", std::move(driver)}}}, {"results", std::move(results)}};
  return llvm::formatv("{0:2}\n", llvm::json::Value(Object{
                                      {"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                                      {"version", "2.1.0"},
                                      {"runs", Array{std::move(run)}}}));
}

} // namespace opencuda::lint
