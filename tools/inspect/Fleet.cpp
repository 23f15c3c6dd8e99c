#include "driver/support/Errors.h"
#include "targets/Products.h"
#include "tools/binary/Names.h"
#include "tools/inspect/Gpus.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>

#include <array>
#include <cmath>

namespace opencuda::inspect {
namespace {

using llvm::StringRef;

struct Line {
  size_t number = 0;
  std::vector<std::string> cells;
};

enum Field { Name, Capability, Driver, FieldCount };
using Columns = std::array<std::optional<size_t>, FieldCount>;

/// In lower case, without spaces or punctuation.
constexpr std::pair<StringRef, Field> headings[] = {
    {"name", Name},
    {"gpuname", Name},
    {"productname", Name},
    {"computecap", Capability},
    {"computecapability", Capability},
    {"driverversion", Driver},
    {"driver", Driver},
};

constexpr StringRef separators = "\t;,|";
constexpr StringRef noBreakSpace = "\xC2\xA0";
constexpr unsigned firstCapability = 30;
constexpr unsigned firstDriverBranch = 300;

/// Takes one cell, and leaves the separator or line end after it.
std::string takeCell(StringRef &text, char separator) {
  std::string cell;
  for (bool quoted = false; !text.empty();) {
    if (!quoted && (text[0] == separator || text[0] == '\n' || text[0] == '\r'))
      break;
    if (text.consume_front(noBreakSpace))
      cell += ' ';
    else if (quoted && text.consume_front("\"\""))
      cell += '"';
    else if ((quoted || StringRef(cell).trim(" =").empty()) && text.consume_front("\""))
      quoted = !quoted;
    else
      cell += std::exchange(text, text.drop_front())[0];
  }
  // Spreadsheets mark a number that is to stay text as '8.6 or ="8.6".
  return StringRef(cell).trim().trim("=';").str();
}

bool hasWord(StringRef cell) { return llvm::any_of(cell, llvm::isAlnum); }

/// Leaves out comments, lines without a word, and empty cells at the end of a line.
std::vector<Line> splitLines(StringRef text, char separator) {
  std::vector<Line> lines;
  for (size_t number = 1; !text.empty(); ++number) {
    Line line = {.number = number};
    do
      line.cells.push_back(takeCell(text, separator));
    while (text.consume_front(StringRef(&separator, 1)));
    text.consume_front("\r");
    text.consume_front("\n");
    while (!line.cells.empty() && line.cells.back().empty())
      line.cells.pop_back();
    // A spreadsheet that expects semicolons takes each of nvidia-smi's lines as one cell.
    if (line.cells.size() == 1 && StringRef(line.cells[0]).contains(", ")) {
      const std::string whole = std::exchange(line.cells, {})[0];
      for (const StringRef cell : llvm::split(whole, ", "))
        line.cells.push_back(cell.trim().str());
    }
    // A lone "#" heads a column of row numbers.
    if (llvm::any_of(line.cells, hasWord) &&
        (!line.cells[0].starts_with("#") || line.cells[0] == "#"))
      lines.push_back(std::move(line));
  }
  return lines;
}

/// Empty unless the line is a header.
std::optional<Columns> columnsOf(const Line &line) {
  Columns columns;
  for (const auto &[index, cell] : llvm::enumerate(line.cells)) {
    std::string key = StringRef(cell).lower();
    std::erase_if(key, [](char c) { return !llvm::isAlnum(c); });
    for (const auto &[heading, field] : headings)
      if (key == heading && !columns[field])
        columns[field] = index;
  }
  return columns[Name] || columns[Capability] ? std::optional(columns) : std::nullopt;
}

struct Sheet {
  /// From the header on.
  std::vector<Line> lines;
  Columns columns = {0, 1, 2};
  size_t width = FieldCount;
  size_t knownColumns = 0;
};

Sheet readSheet(StringRef text, char separator) {
  Sheet sheet = {.lines = splitLines(text, separator)};
  const auto header =
      llvm::find_if(sheet.lines, [](const Line &line) { return columnsOf(line).has_value(); });
  if (header == sheet.lines.end())
    return sheet;
  sheet.columns = *columnsOf(*header);
  sheet.knownColumns = FieldCount - llvm::count(sheet.columns, std::nullopt);
  sheet.lines.erase(sheet.lines.begin(), header);
  return sheet;
}

/// By the separator that shows the most of the header. With no header, by the first that occurs.
Sheet readSheet(StringRef text) {
  std::optional<Sheet> best;
  for (const char separator : separators) {
    if (!text.contains(separator))
      continue;
    Sheet sheet = readSheet(text, separator);
    // nvidia-smi's own header reads under any separator, and then the comma is the true one.
    const size_t bonus = separator == ',' && sheet.knownColumns > 1;
    if (!best || sheet.knownColumns + bonus > best->knownColumns)
      best = std::move(sheet);
  }
  return best ? *best : readSheet(text, separators.front());
}

/// "8.6", "8,60", "9" for 9.0, "86" or "sm_86".
std::optional<unsigned> parseCapability(std::string cell) {
  if (const auto arch = targets::Arch::fromName(StringRef(cell).lower()))
    return arch->sm;
  std::ranges::replace(cell, ',', '.');
  double value = 0;
  if (!llvm::to_float(cell, value))
    return std::nullopt;
  if (value < firstCapability)
    value *= 10;
  const bool valid = value >= firstCapability && value < 10 * firstCapability &&
                     std::abs(value - std::round(value)) < 1e-4;
  return valid ? std::optional<unsigned>(std::lround(value)) : std::nullopt;
}

/// The first three digits are the branch, wherever a spreadsheet has moved the points.
std::optional<unsigned> parseBranch(std::string cell) {
  std::erase_if(cell, [](char c) { return !llvm::isDigit(c); });
  unsigned branch = 0;
  if (StringRef(cell).take_front(3).getAsInteger(10, branch) || branch < firstDriverBranch)
    return std::nullopt;
  return branch;
}

llvm::Expected<unsigned> capabilityOf(const std::string &name, const std::string &cell) {
  const auto stated = parseCapability(cell);
  const auto product = targets::findProduct(name);
  if (stated && product && *stated != product->sm && !StringRef(cell).contains('.'))
    return failure("'" + name + "' is " + targets::Arch{product->sm}.name() +
                   ", but its compute_cap is '" + cell +
                   "'\n  a spreadsheet may have rounded it: format that column as text");
  if (stated || product)
    return stated ? *stated : product->sm;
  return failure("'" + name + "' is not a GPU that OpenCUDA knows, and '" + cell +
                 "' is not a compute capability such as 8.6"
                 "\n  correct or delete the line; in a spreadsheet, format the column as text");
}

llvm::Expected<Gpu> parseLine(const Line &line, const Sheet &sheet, const std::string &place) {
  const auto cell = [&](Field field) {
    const auto column = sheet.columns[field];
    return column && *column < line.cells.size() ? binary::printable(line.cells[*column]) : "";
  };
  if (line.cells.size() > sheet.width && llvm::isDigit(line.cells[sheet.width].c_str()[0]))
    return failure("it has " + llvm::Twine(line.cells.size()) + " cells, not " +
                   llvm::Twine(sheet.width) +
                   "\n  the columns are name, compute_cap and driver_version unless a header names "
                   "others, and a decimal comma needs quotes");
  Gpu gpu = {.product = cell(Name), .driverBranch = parseBranch(cell(Driver)), .count = 1};
  if (llvm::Error error = capabilityOf(gpu.product, cell(Capability)).moveInto(gpu.sm))
    return error;
  if (!gpu.driverBranch && llvm::any_of(cell(Driver), llvm::isDigit))
    return failure("'" + cell(Driver) + "' is not a driver version such as 580.65.06");
  if (!gpu.driverBranch && sheet.knownColumns && sheet.columns[Driver])
    warn(place + "no driver version is given, so only the architecture is checked");
  return gpu;
}

} // namespace

llvm::Expected<std::vector<Gpu>> parseFleet(StringRef bytes, StringRef path) {
  std::string converted;
  if (const llvm::ArrayRef raw(bytes.data(), bytes.size());
      llvm::hasUTF16ByteOrderMark(raw) && raw.size() % 2 == 0 &&
      llvm::convertUTF16ToUTF8String(raw, converted))
    bytes = converted;
  bytes.consume_front("\xEF\xBB\xBF");
  if (bytes.contains('\0'))
    return failure(path + ": a fleet file is text; save it as CSV in UTF-8");

  Sheet sheet = readSheet(bytes);
  std::vector<Gpu> gpus;
  for (const Line &line : sheet.lines) {
    // The output of several machines may be run together, each with its header.
    if (const auto columns = columnsOf(line)) {
      sheet.columns = *columns;
      sheet.width = line.cells.size();
      continue;
    }
    const std::string place = (path + ":" + llvm::Twine(line.number) + ": ").str();
    auto gpu = parseLine(line, sheet, place);
    if (!gpu)
      return failure(place + toString(gpu.takeError()));
    gpus.push_back(std::move(*gpu));
  }
  if (gpus.empty())
    return failure(path + " lists no GPU\n  make it with: nvidia-smi "
                          "--query-gpu=name,compute_cap,driver_version --format=csv");
  return gpus;
}

} // namespace opencuda::inspect
