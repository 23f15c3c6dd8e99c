#include "tools/deploy/Topology.h"

#include "driver/support/Errors.h"

#include <llvm/ADT/IntEqClasses.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace opencuda::deploy {
namespace {

using llvm::Error;
using llvm::StringRef;
using Words = std::vector<std::string>;

constexpr StringRef self = "X";

/// Shortest first.
constexpr std::pair<StringRef, StringRef> paths[] = {
    {"C2C", "a chip-to-chip link"},
    {"PIX", "at most one PCIe switch"},
    {"PXB", "several PCIe switches"},
    {"PHB", "a PCIe host bridge"},
    {"NODE", "several host bridges of one NUMA node"},
    {"SYS", "the link between NUMA nodes"},
    {"SOC", "the link between CPU sockets"},
};

bool isNumbered(StringRef word, StringRef prefix) {
  unsigned number = 0;
  return word.consume_front(prefix) && !word.getAsInteger(10, number);
}

bool isNvlink(StringRef link) { return isNumbered(link, "NV"); }

/// 0 for NVLink, and above every path for a word that is no link.
size_t lengthOf(StringRef link) {
  const auto names = llvm::make_first_range(paths);
  return isNvlink(link) ? 0 : 1 + std::distance(names.begin(), llvm::find(names, link));
}

/// Tabs turn into spaces when the matrix is pasted, and into bars in a Markdown table. The header
/// is underlined, even in a file; editors drop the escape and keep the rest.
Words wordsOf(StringRef line) {
  static const llvm::Regex separator("\033?\\[[0-9;]*m|\xEF\xBB\xBF|\xC2\xA0");
  std::string plain = line.str();
  while (separator.match(plain))
    plain = separator.sub(" ", plain);
  llvm::SmallVector<StringRef> words;
  llvm::SplitString(plain, words, " \t\r|");
  return {words.begin(), words.end()};
}

struct Line {
  size_t number = 0;
  Words words;

  Error mistake(const llvm::Twine &what) const {
    return failure("line " + llvm::Twine(number) + ": " + what);
  }

  /// A table that merely lists GPUs has no second line that starts with GPU0.
  bool isHeaderOf(const Line &next) const {
    return words.front() == "GPU0" && !llvm::is_contained(words, self) &&
           next.words.front() == "GPU0";
  }
};

/// Those with a letter or digit, so not the blank ones or a table's rules.
std::vector<Line> linesOf(StringRef text) {
  std::vector<Line> lines;
  size_t number = 0;
  for (const StringRef line : llvm::split(text, text.contains('\n') ? '\n' : '\r')) {
    ++number;
    if (Words words = wordsOf(line); llvm::any_of(llvm::join(words, ""), llvm::isAlnum))
      lines.push_back({number, std::move(words)});
  }
  return lines;
}

Topology readHeader(const Line &header) {
  Topology topology;
  for (const std::string &word : header.words) {
    // The columns after the devices: "CPU Affinity", "NUMA Affinity" and "GPU NUMA ID".
    if (word == "CPU")
      break;
    if (isNumbered(word, "GPU"))
      topology.gpus.push_back({.name = word});
    else
      topology.cards.push_back(word);
  }
  return topology;
}

Error readRow(const Line &line, size_t index, Topology &topology) {
  Topology::Gpu &gpu = topology.gpus[index];
  llvm::ArrayRef<std::string> cells = line.words;
  if (const std::string &name = cells.consume_front(); name != gpu.name)
    return line.mistake("expected the row of " + gpu.name + ", not '" + name + "'");
  const size_t links = topology.gpus.size() + topology.cards.size();
  if (cells.size() < links)
    return line.mistake(gpu.name + " has " + llvm::Twine(cells.size()) +
                        " links, but the header names " + llvm::Twine(links) + " devices");

  for (size_t column = 0; column < links; ++column) {
    const std::string &link = cells.consume_front();
    if (column == index ? link != self : linkMeaning(link).empty())
      return line.mistake(
          "expected " + StringRef(column == index ? self : "a link such as NV4, PIX or SYS") +
          " in column " + llvm::Twine(column + 1) + " of " + gpu.name + ", not '" + link + "'");
    if (column < index && link != topology.gpus[column].gpuLinks[index])
      return line.mistake("the rows of " + gpu.name + " and " + topology.gpus[column].name +
                          " disagree on the link between them");
    (column < topology.gpus.size() ? gpu.gpuLinks : gpu.cardLinks).push_back(link);
  }
  for (std::string *affinity : {&gpu.cpus, &gpu.numaNode})
    if (!cells.empty())
      if (const std::string &cell = cells.consume_front(); llvm::isDigit(cell.front()))
        *affinity = cell;
  return Error::success();
}

} // namespace

std::string linkMeaning(StringRef link) {
  if (isNvlink(link))
    return (link.drop_front(2) + (link == "NV1" ? " NVLink" : " NVLinks")).str();
  const size_t length = lengthOf(link);
  return length <= std::size(paths) ? paths[length - 1].second.str() : "";
}

std::vector<std::string> Topology::nearestCards(const Gpu &gpu) const {
  std::vector<std::string> nearest;
  for (const auto &[card, link] : llvm::zip(cards, gpu.cardLinks))
    if (lengthOf(link) == lengthOf(std::ranges::min(gpu.cardLinks, {}, lengthOf)))
      nearest.push_back(card);
  return nearest;
}

std::vector<std::vector<size_t>> Topology::nvlinkGroups() const {
  llvm::IntEqClasses joined(gpus.size());
  for (const auto &[from, gpu] : llvm::enumerate(gpus))
    for (const auto &[to, link] : llvm::enumerate(gpu.gpuLinks))
      if (isNvlink(link))
        joined.join(from, to);
  joined.compress();
  std::vector<std::vector<size_t>> groups(joined.getNumClasses());
  for (size_t gpu = 0; gpu < gpus.size(); ++gpu)
    groups[joined[gpu]].push_back(gpu);
  std::erase_if(groups, [](const auto &group) { return group.size() < 2; });
  return groups;
}

llvm::Expected<Topology> parseTopology(StringRef text) {
  if (text.contains('\0'))
    return failure("it is not plain text; save it as UTF-8");
  const std::vector<Line> lines = linesOf(text);
  const auto header = std::ranges::adjacent_find(lines, &Line::isHeaderOf);
  if (header == lines.end())
    return failure("it has no header and row that start with GPU0\n"
                   "  save the output of: nvidia-smi topo -m");
  Topology topology = readHeader(*header);
  auto line = header + 1;
  for (size_t index = 0; index < topology.gpus.size(); ++index, ++line) {
    if (line == lines.end())
      return failure("it ends before the row of " + topology.gpus[index].name);
    if (Error error = readRow(*line, index, topology))
      return error;
  }
  // What `nvidia-smi topo -p2p` prints has no affinities, and may follow.
  for (; line != lines.end(); ++line)
    if (line->words.front() == "GPU0" && llvm::is_contained(line->words, "Affinity"))
      return line->mistake("a second machine's matrix starts here; give each a file of its own");
  return topology;
}

} // namespace opencuda::deploy
