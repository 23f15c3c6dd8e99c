#include "tools/migrate/rust/Writer.h"

#include <llvm/ADT/StringExtras.h>

namespace opencuda::migrate::rust {
namespace {

using llvm::StringRef;

constexpr size_t step = 4;
constexpr int quoted = -1;

/// The depth of brackets at each byte, which is `quoted` in a literal. A bracket is outside itself.
std::vector<int> depthsOf(StringRef text) {
  std::vector<int> depths(text.size(), quoted);
  int depth = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text.substr(at).starts_with("b'")) {
      at += 3;
    } else if (text[at] == '"') {
      for (++at; at < text.size() && text[at] != '"'; ++at)
        at += text[at] == '\\';
    } else {
      depth -= StringRef(")]}").contains(text[at]);
      depths[at] = depth;
      depth += StringRef("([{").contains(text[at]);
    }
  }
  return depths;
}

/// Where `wanted` first stands outside all brackets.
size_t findOutermost(StringRef text, StringRef wanted) {
  const std::vector<int> depths = depthsOf(text);
  size_t at = text.find(wanted);
  while (at != StringRef::npos && depths[at] != 0)
    at = text.find(wanted, at + 1);
  return at;
}

/// A space that may become a line's end; the lower its rank, the better.
struct Break {
  size_t offset = 0;
  std::pair<int, size_t> rank;
};

std::vector<Break> breaksIn(StringRef text) {
  constexpr StringRef marks[] = {", ",  " else ", " || ", " && ", " | ", " ^ ",
                                 " + ", " - ",    " * ",  " / ",  "= "};
  const std::vector<int> depths = depthsOf(text);
  std::vector<Break> breaks;
  for (size_t at = 0; at < text.size(); ++at)
    for (const auto &[index, mark] : llvm::enumerate(marks))
      if (depths[at] != quoted && text.substr(at).starts_with(mark))
        breaks.push_back({at + mark.find(' '), {depths[at] + (mark == "= "), index}});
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

bool Writer::fits(const llvm::Twine &text) const {
  return indentation_ + text.str().size() <= width;
}

void Writer::line(const llvm::Twine &twine) {
  const std::string whole = twine.str();
  const StringRef text = whole;
  if (fits(text))
    return wrap(whole);
  const size_t equals = findOutermost(text, "= ");
  if (findOutermost(text, " { ") != StringRef::npos && !text.ends_with("{"))
    return unfold(text);
  if (equals == StringRef::npos || text.ends_with("{") || !fits("    " + text.substr(equals + 2)))
    return wrap(whole);
  wrap(whole.substr(0, equals + 1));
  wrap("    " + whole.substr(equals + 2));
}

void Writer::unfold(StringRef text) {
  std::string closer;
  for (size_t open = 0; (open = findOutermost(text, " { ")) != StringRef::npos;) {
    const size_t close = open + findOutermost(text.substr(open), "}");
    wrap(std::exchange(closer, "}") + text.take_front(open + 2).str());
    indentation_ += step;
    StringRef inner = text.slice(open + 2, close).trim();
    // The fields of a struct, or the statements of a block.
    const bool hasFields = findOutermost(inner, ", ") != StringRef::npos;
    for (size_t end = 0; (end = findOutermost(inner, hasFields ? ", " : "; ")) != StringRef::npos;
         inner = inner.substr(end + 2))
      line(inner.take_front(end + 1));
    line(inner + (hasFields ? "," : ""));
    indentation_ -= step;
    text = text.substr(close + 1);
  }
  wrap("}" + text.str());
}

void Writer::wrap(const std::string &text) {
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

void Writer::closeArm(size_t position) {
  const StringRef head = StringRef(lines_[position]).ltrim(),
                  body = StringRef(lines_.back()).ltrim();
  const std::string joined = (head.drop_back() + body.rtrim(';') + ",").str();
  // Without its semicolon, a call that returns something would give the arm another type.
  const bool isValue = !body.ends_with(";") || body.starts_with("return") ||
                       findOutermost(body, "= ") != StringRef::npos;
  if (lines_.size() != position + 2 || !isValue || !fits(joined) || !head.ends_with("{") ||
      body.starts_with("let ") || body.contains("//"))
    return close();
  lines_.resize(position);
  indentation_ -= step;
  line(joined);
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
