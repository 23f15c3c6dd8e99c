#include "runtime/vgpu/ptx/Parser.h"

#include <cstdlib>
#include <utility>

namespace opencuda::vgpu::ptx {
namespace {

constexpr unsigned maxNesting = 200;
/// A directive of our own, between the modules that link() has joined.
constexpr std::string_view nextModule = "opencuda_next_module";

std::string describe(const Token &token) {
  if (token.kind == TokenKind::End)
    return "the end of the text";
  return (token.kind == TokenKind::Dotted ? "'." : "'") + std::string(token.text) + "'";
}

} // namespace

Result<std::unique_ptr<Module>> parse(std::string_view text) {
  auto module = std::make_unique<Module>();
  module->text = text;
  if (std::optional<Failure> failure = Parser(*module).parseModule())
    return *failure;
  return module;
}

std::string link(std::string_view first, std::string_view second) {
  return std::string(first).append("\n.").append(nextModule).append("\n").append(second);
}

Parser::Parser(Module &module)
    : module_(module), lexer_(module.text), token_(lexer_.next()), scopes_(1) {}

Parser::Nesting::Nesting(Parser &parser) : parser_(parser) {
  if (++parser_.depth_ > maxNesting)
    parser_.fail("nested too deeply");
}

Token Parser::advance() {
  const Token taken = token_;
  if (!failure_)
    token_ = lexer_.next();
  return taken;
}

bool Parser::atDotted(std::string_view word) const {
  return token_.kind == TokenKind::Dotted && token_.text == word;
}

bool Parser::accept(std::string_view punctuation) {
  const bool found = at(punctuation);
  if (found)
    advance();
  return found;
}

bool Parser::acceptDotted(std::string_view word) {
  const bool found = atDotted(word);
  if (found)
    advance();
  return found;
}

void Parser::expect(std::string_view punctuation) {
  if (!accept(punctuation))
    failExpecting("'" + std::string(punctuation) + "'");
}

std::string_view Parser::expect(TokenKind kind, std::string_view what) {
  if (token_.kind != kind)
    failExpecting(what);
  return advance().text;
}

void Parser::fail(const std::string &message, unsigned line) {
  if (!failure_)
    failure_ = Failure{"PTX line " + std::to_string(line ? line : token_.line) + ": " + message};
  token_ = {};
}

void Parser::failExpecting(std::string_view what) {
  fail("expected " + std::string(what) + ", found " + describe(token_));
}

void Parser::skipPast(std::string_view punctuation) {
  while (more() && !at(punctuation))
    advance();
  expect(punctuation);
}

std::optional<Failure> Parser::parseModule() {
  parseHeader();
  while (more())
    parseTopLevel();
  return failure_;
}

void Parser::parseHeader() {
  if (!acceptDotted("version"))
    failExpecting("'.version'");
  const unsigned line = token_.line;
  const std::string version(expect(TokenKind::Number, "a version"));
  const std::size_t dot = version.find('.');
  if (dot == std::string::npos)
    return fail("'" + version + "' is not a PTX version", line);
  module_.version.major = std::strtoul(version.c_str(), nullptr, 10);
  module_.version.minor = std::strtoul(version.c_str() + dot + 1, nullptr, 10);

  if (!acceptDotted("target"))
    failExpecting("'.target'");
  const unsigned targetLine = token_.line;
  do {
    if (const auto arch = targets::Arch::fromName(expect(TokenKind::Name, "a target")))
      module_.target = *arch;
  } while (accept(","));
  if (module_.target.sm == 0)
    fail("'.target' names no architecture", targetLine);

  // The directive came with PTX 2.3. Older code has the addresses of its host.
  if (module_.version < targets::PtxVersion{2, 3} && !atDotted("address_size"))
    return;
  if (!acceptDotted("address_size") || parseInteger() != 64)
    fail("only '.address_size 64' is supported", targetLine + 1);
}

void Parser::parseTopLevel() {
  if (acceptDotted("file"))
    return parseFile();
  if (acceptDotted("section"))
    return skipPast("}");
  if (acceptDotted("pragma"))
    return skipPast(";");
  if (acceptDotted("alias"))
    return parseAlias();

  if (acceptDotted(nextModule))
    return beginNextModule();

  const bool external = acceptDotted("extern");
  linkage_ = external ? Linkage::Visible : Linkage::Private;
  if (atDotted("visible") || atDotted("weak") || atDotted("common"))
    linkage_ = advance().text == "visible" ? Linkage::Visible : Linkage::Weak;
  if (atDotted("entry") || atDotted("func"))
    return parseFunction(advance().text == "entry");
  const std::optional<Space> space = spaceNamed(token_.text);
  if (token_.kind != TokenKind::Dotted || !space || space == Space::Param)
    return failExpecting("a declaration");
  advance();
  parseVariables(*space, external);
}

void Parser::beginNextModule() {
  for (const auto &[name, linkage] : definitions_)
    if (linkage == Linkage::Private)
      scopes_.front().names.erase(name);
  std::erase_if(definitions_, [](const auto &entry) { return entry.second == Linkage::Private; });
  firstFile_ = module_.files.empty() ? firstFile_ : module_.files.rbegin()->first + 1;
  const targets::PtxVersion version = module_.version;
  const targets::Arch target = module_.target;
  parseHeader();
  module_.version = std::max(module_.version, version);
  module_.target = module_.target.sm < target.sm ? target : module_.target;
}

bool Parser::define(std::string_view name) {
  const auto [earlier, isFirst] = definitions_.emplace(name, linkage_);
  if (isFirst)
    return true;
  if (linkage_ == Linkage::Weak)
    return false;
  if (std::exchange(earlier->second, linkage_) != Linkage::Weak)
    fail("'" + std::string(name) + "' is defined twice");
  return true;
}

void Parser::parseFile() {
  const unsigned index = firstFile_ + parseCount();
  // Clang may give the folder and the name as two strings.
  do
    module_.files[index] = expect(TokenKind::String, "a file name");
  while (token_.kind == TokenKind::String);
  while (accept(","))
    parseInteger();
}

void Parser::parseAlias() {
  Function &alias = functionNamed(expect(TokenKind::Name, "a function"));
  expect(",");
  const Function &aliasee = functionNamed(expect(TokenKind::Name, "a function"));
  if (!aliasee.defined)
    fail("'" + std::string(aliasee.name) + "' is not defined");
  expect(";");
  Function copy = aliasee;
  copy.name = alias.name;
  copy.index = alias.index;
  alias = std::move(copy);
}

} // namespace opencuda::vgpu::ptx
