#include "driver/lint/checker/Finding.h"

#include "driver/support/Files.h"

#include <llvm/Support/JSON.h>

namespace opencuda::lint {

namespace {

namespace json = llvm::json;

std::string asUtf8(const std::string &bytes) {
  return json::isUTF8(bytes) ? bytes : json::fixUTF8(bytes);
}

} // namespace

std::string Finding::key() const {
  return file + ":" + std::to_string(line) + ":" + std::to_string(column) + ": " +
         infoOf(rule).id.str();
}

std::string Finding::text() const {
  return (file + ":" + llvm::Twine(line) + ":" + llvm::Twine(column) + ": " + severity() + ": " +
          infoOf(rule).id + ": " + message + "\n  hint: " + hint + "\n")
      .str();
}

void sortByPlace(std::vector<Finding> &findings) {
  std::ranges::sort(findings, {}, [](const Finding &finding) {
    return std::tie(finding.file, finding.line, finding.column, finding.rule);
  });
}

std::string toJson(llvm::ArrayRef<Finding> findings) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  json::OStream out(stream, 2);
  out.array([&] {
    for (const Finding &finding : findings)
      out.object([&] {
        out.attribute("file", asUtf8(finding.file));
        out.attribute("line", finding.line);
        out.attribute("column", finding.column);
        out.attribute("severity", finding.severity());
        out.attribute("rule_id", infoOf(finding.rule).id);
        out.attribute("message", asUtf8(finding.message));
        out.attribute("hint", asUtf8(finding.hint));
      });
  });
  return text + "\n";
}

llvm::Error store(const Outcome &outcome, const Request &request) {
  if (outcome.dependsOnArch && !request.deviceMarker.empty())
    if (llvm::Error error = writeFile(request.deviceMarker, ""))
      return error;
  json::Array handovers;
  for (const Finding &finding : outcome.findings)
    handovers.push_back(json::Array{finding.handover.function, finding.handover.statementsLeft});
  json::Object distances;
  for (const auto &[function, distance] : outcome.checkDistances)
    distances[function] = distance;
  std::string text = "[" + toJson(outcome.findings);
  llvm::raw_string_ostream(text) << "," << json::Value(std::move(handovers)) << ","
                                 << json::Value(std::move(distances)) << "]";
  return writeFile(request.findingsFile, text);
}

llvm::Expected<Outcome> loadOutcome(const std::string &findingsFile) {
  auto text = readFile(findingsFile);
  auto stored = text ? json::parse(*text) : text.takeError();
  if (!stored)
    return stored.takeError();
  const json::Array &parts = *stored->getAsArray();
  Outcome outcome;
  for (const auto &[function, distance] : *parts[2].getAsObject())
    outcome.checkDistances[function.str()] = *distance.getAsInteger();
  for (const json::Value &value : *parts[0].getAsArray()) {
    const json::Array &handover = *(*parts[1].getAsArray())[outcome.findings.size()].getAsArray();
    const json::Object &fields = *value.getAsObject();
    const auto rule = std::ranges::find(allRules(), *fields.getString("rule_id"), &RuleInfo::id);
    outcome.findings.push_back({.file = fields.getString("file")->str(),
                                .line = static_cast<unsigned>(*fields.getInteger("line")),
                                .column = static_cast<unsigned>(*fields.getInteger("column")),
                                .rule = static_cast<Rule>(rule - allRules().begin()),
                                .isError = fields.getString("severity") == "error",
                                .message = fields.getString("message")->str(),
                                .hint = fields.getString("hint")->str(),
                                .handover = {handover[0].getAsString()->str(),
                                             static_cast<unsigned>(*handover[1].getAsInteger())}});
  }
  return outcome;
}

} // namespace opencuda::lint
