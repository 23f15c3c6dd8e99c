#include "driver/migrate/rust/Writer.h"

#include <llvm/ADT/StringExtras.h>

namespace opencuda::migrate::rust {
namespace {

using llvm::StringRef;

constexpr size_t step = 4;

/// A space that may become a line's end; the lower its rank, the better.
struct Break {
  size_t offset = 0;
  std::pair<int, size_t> rank;
};

std::vector<Break> breaksIn(StringRef text) {
  constexpr StringRef operators[] = {" else ", " || ", " && ", " | ", " ^ ", " + ", " - ", " * "};
  std::vector<Break> breaks;
  int depth = 0;
  bool isQuoted = false;
  for (size_t at = 0; at < text.size(); ++at) {
    const StringRef rest = text.substr(at);
    if (isQuoted) {
      isQuoted = text[at] != '"';
      at += text[at] == '\\';
    } else if (rest.starts_with("b'")) {
      at += 3;
    } else if (rest.starts_with(", ") || rest.starts_with("; ")) {
      breaks.push_back({at + 1, {depth, 0}});
    } else if (const auto *found = llvm::find_if(
                   operators, [&](StringRef each) { return rest.starts_with(each); });
               found != std::end(operators)) {
      breaks.push_back({at, {depth, found - operators}});
    } else if (rest.starts_with("= ") && depth == 0) {
      breaks.push_back({at + 1, {1, std::size(operators)}});
    } else {
      isQuoted = text[at] == '"';
      depth += StringRef("([{").contains(text[at]) - StringRef(")]}").contains(text[at]);
    }
  }
  return breaks;
}

/// Without the delimiters, and the rows of stars or slashes that frame them.
std::vector<StringRef> linesOfComment(StringRef text) {
  const bool isBlock = text.consume_front("/*");
  if (isBlock)
    text.consume_back("*/");
  std::vector<StringRef> lines;
  for (StringRef line : llvm::split(text, '\n')) {
    line = line.trim().ltrim(isBlock ? "*!" : "/!").rtrim(isBlock ? "* " : "");
    line.consume_front(" ");
    if (!line.empty() || !lines.empty() || text.trim() == "//")
      lines.push_back(line);
  }
  while (isBlock && !lines.empty() && lines.back().empty())
    lines.pop_back();
  return lines;
}

} // namespace

void Writer::line(const llvm::Twine &twine) {
  const std::string text = twine.str();
  const std::vector<Break> breaks = breaksIn(text);
  size_t start = 0, indentation = indentation_;
  while (indentation + text.size() - start > width) {
    const Break *best = nullptr;
    for (const Break &each : breaks)
      if (each.offset > start + 2 * step &&
          (!best || (indentation + each.offset - start <= width && each.rank <= best->rank)))
        best = &each;
    if (!best)
      break;
    lines_.push_back(std::string(indentation, ' ') + text.substr(start, best->offset - start));
    start = best->offset + 1;
    indentation = indentation_ + step;
  }
  lines_.push_back(std::string(indentation, ' ') + text.substr(start));
}

void Writer::open(const llvm::Twine &head) {
  line(StringRef((head + " {").str()).ltrim());
  indentation_ += step;
}

void Writer::reopen(const llvm::Twine &head) {
  indentation_ -= step;
  open("} " + head);
}

void Writer::close() {
  indentation_ -= step;
  if (lines_.back().ends_with(" {") && !StringRef(lines_.back()).contains("//"))
    lines_.back() += '}';
  else
    line("}");
}

void Writer::blankLine() {
  if (!lines_.empty() && !lines_.back().empty() && !lines_.back().ends_with('{'))
    lines_.emplace_back();
}

void Writer::comments(llvm::ArrayRef<std::string> texts, StringRef marker) {
  for (const std::string &text : texts)
    for (const StringRef each : linesOfComment(text))
      lines_.push_back(std::string(indentation_, ' ') + marker.str() + (each.empty() ? "" : " ") +
                       each.str());
}

void Writer::commentAfter(size_t position, StringRef text) {
  const std::string joined = llvm::join(linesOfComment(text), " ");
  if (!joined.empty() && position < lines_.size())
    lines_[position] += " // " + joined;
}

void Writer::prefix(size_t position, StringRef text) {
  lines_[position].insert(lines_[position].find_first_not_of(' '), text);
}

void Writer::insert(size_t position, const llvm::Twine &text) {
  lines_.insert(lines_.begin() + position, std::string(indentation_, ' ') + text.str());
}

std::string Writer::text() const { return llvm::join(lines_, "\n") + "\n"; }

} // namespace opencuda::migrate::rust
