#include "driver/frontend/Frontend.h"

#include <clang/Lex/Lexer.h>
#include <llvm/Support/Regex.h>

namespace opencuda {
namespace {

/// The source includes each again after its precompiled form, so only headers that are known to
/// allow that qualify: those of C, C++, POSIX, OpenMP and the toolkit.
constexpr const char *repeatableInclude =
    "^#[ \t]*include[ \t]*<("
    "[a-z_]+|"
    "(assert|complex|ctype|errno|fenv|float|inttypes|limits|locale|math|setjmp|signal|stdarg|"
    "stdbool|stddef|stdint|stdio|stdlib|string|time|wchar|fcntl|pthread|strings|unistd|omp|mma|"
    "cuda[a-z0-9_]*|curand[a-z0-9_]*|cublas[a-zA-Z0-9_]*|cooperative_groups|"
    "device_launch_parameters)\\.h|"
    "(sys|thrust|cub|cuda|cooperative_groups)/[a-z0-9_./]+"
    ")>$";

} // namespace

std::vector<std::string> findLeadingHeaders(const std::string &source) {
  clang::LangOptions language;
  language.LineComment = true;
  clang::Lexer lexer({}, language, source.data(), source.data(), source.data() + source.size());
  const llvm::Regex pattern(repeatableInclude);

  std::vector<std::string> headers;
  clang::Token token;
  lexer.LexFromRawLexer(token);
  while (token.is(clang::tok::hash)) {
    const char *end = lexer.getBufferLocation();
    const char *begin = end - token.getLength();
    for (lexer.LexFromRawLexer(token); !token.isAtStartOfLine() && token.isNot(clang::tok::eof);
         lexer.LexFromRawLexer(token))
      end = lexer.getBufferLocation();
    llvm::SmallVector<llvm::StringRef> groups;
    if (!pattern.match({begin, static_cast<size_t>(end - begin)}, &groups))
      break;
    headers.push_back(groups[1].str());
  }
  return headers;
}

} // namespace opencuda
