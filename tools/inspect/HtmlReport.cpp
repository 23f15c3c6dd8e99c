#include "tools/binary/Names.h"
#include "tools/inspect/Summary.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace opencuda::inspect {
namespace {

using llvm::StringRef;

/// The policy lets the page load and run nothing, whatever it holds.
constexpr StringRef head = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
:root { color-scheme: light dark; --rule: #8884; --bar: #3f7fbf; --bad: #d33; }
body { font: 15px/1.45 system-ui, sans-serif; max-width: 68rem; margin: 2rem auto; padding: 0 1rem; }
h1 { font-size: 1.5rem; margin: 2.5rem 0 0; }
h2 { font-size: 1.05rem; margin: 1.8rem 0 .4rem; }
h1, p { overflow-wrap: anywhere; }
p { margin: .3rem 0; }
.scroll { overflow-x: auto; }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums; }
th, td { padding: .3rem .6rem; text-align: left; border-bottom: 1px solid var(--rule); }
.r { text-align: right; white-space: nowrap; }
.fails, .error { background: #d332; }
.fails td:first-child, .error { box-shadow: inset 3px 0 var(--bad); }
.error { padding: .3rem .6rem; }
pre { white-space: pre-wrap; overflow-wrap: anywhere; font-size: .85rem; }
.chart { table-layout: fixed; }
.chart td { border: 0; padding-block: .15rem; }
.chart td:first-child { width: 42%; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.chart .r { width: 6rem; }
.bar { background: var(--bar); height: .9rem; min-width: 1px; }
</style>
)";

/// Everything that is not this file's own markup goes through here.
std::string escaped(StringRef text) {
  std::string html;
  llvm::raw_string_ostream out(html);
  llvm::printHTMLEscaped(printable(text), out);
  return html;
}

void writeRows(llvm::raw_ostream &out, const Table &table, llvm::ArrayRef<Verdict> verdicts = {}) {
  out << "<div class=\"scroll\"><table>\n";
  for (const auto &[index, row] : llvm::enumerate(table.rows)) {
    const bool fails = index > 0 && !verdicts.empty() && !verdicts[index - 1].runs();
    out << (fails ? "<tr class=\"fails\">" : "<tr>");
    for (const auto &[alignment, cell] : llvm::zip(table.alignments, row))
      out << llvm::formatv("<{0}{1}>{2}</{0}>", index == 0 ? "th" : "td",
                           alignment == 'r' ? " class=\"r\"" : "", escaped(cell));
    out << "</tr>\n";
  }
  out << "</table></div>\n";
}

void writeChart(llvm::raw_ostream &out, StringRef title, llvm::ArrayRef<Share> shares, size_t top) {
  if (shares.empty())
    return;
  const double largest = std::max<double>(std::ranges::max(shares, {}, &Share::bytes).bytes, 1);
  out << "<h2>" << title << "</h2>\n<table class=\"chart\">\n";
  for (const Share &share : shares.take_front(top))
    out << llvm::formatv(R"(<tr><td title="{0}">{0}</td><td class="r">{1}</td>)"
                         R"(<td><div class="bar" style="width: {2:P1}"></div></td></tr>)",
                         escaped(share.name), sizeText(share.bytes), share.bytes / largest)
        << "\n";
  out << "</table>\n";
  if (shares.size() > top)
    out << "<p>The largest " << top << " of " << shares.size() << ".</p>\n";
}

void writeVerdicts(llvm::raw_ostream &out, const FileReport &report) {
  out << "<h2>Runs on " << llvm::count_if(report.verdicts, std::mem_fn(&Verdict::runs)) << " of "
      << counted(report.verdicts.size(), "kind") << " of GPU</h2>\n";
  writeRows(out, verdictTable(report), report.verdicts);
  for (const std::string &note : verdictNotes(report))
    out << "<p>Note: " << escaped(note) << "</p>\n";
  for (const auto &[index, verdict] : llvm::enumerate(report.verdicts))
    if (!verdict.runs())
      out << "<pre>" << llvm::join(llvm::map_to_vector<0>(explain(report, index), escaped), "\n")
          << "</pre>\n";
}

void writeError(llvm::raw_ostream &out, const FileReport &file) {
  if (!file.error.empty())
    out << "<p class=\"error\">" << escaped(file.path + ": " + file.error) << "</p>\n";
  for (const FileReport &part : file.parts)
    writeError(out, part);
}

void writeFile(llvm::raw_ostream &out, const FileReport &report, size_t top) {
  out << "<h1>" << escaped(report.path) << "</h1>\n";
  writeError(out, report);
  if (!report.contents)
    return;
  out << "<p>" << headline(report) << "</p>\n";
  if (!report.verdicts.empty())
    writeVerdicts(out, report);
  const std::vector<Share> archs = sizeByArch(report);
  if (archs.empty())
    return;
  writeChart(out, "Stored size by architecture", archs, archs.size());
  writeChart(out, "Stored size by file", sizeByMember(report), top);
  writeChart(out, "Machine code by kernel", sizeByKernel(report), top);
  writeRows(out << "<h2>Images</h2>\n", imageTable(report));
}

} // namespace

void writeHtml(llvm::raw_ostream &out, llvm::ArrayRef<FileReport> reports, const Request &request) {
  out << head << "<title>GPU code in " << escaped(reports.front().path)
      << "</title>\n</head>\n<body>\n";
  for (const FileReport &report : reports)
    writeFile(out, report, request.top);
  out << "</body>\n</html>\n";
}

} // namespace opencuda::inspect
