// The parser's state, private to this folder. After the first error the token stream reads as
// ended, so every loop unwinds without checks of its own.
#pragma once

#include "runtime/vgpu/ptx/Lexer.h"
#include "runtime/vgpu/ptx/Parse.h"

#include <span>
#include <unordered_map>

namespace opencuda::vgpu::ptx {

class Parser {
public:
  explicit Parser(Module &module);

  std::optional<Failure> parseModule();

private:
  /// What stands between a state space and the first name of a declaration.
  struct Attributes {
    Type type;
    unsigned vectorLength = 1;
    std::size_t align = 0;
    bool managed = false;
  };

  enum class Linkage { Private, Weak, Visible };

  /// `.reg .b32 %r<count>`
  struct RegisterRange {
    Attributes attributes;
    std::uint64_t count = 0;
  };

  struct Scope {
    unsigned parent = 0;
    std::unordered_map<std::string_view, Operand> names;
    std::unordered_map<std::string_view, RegisterRange> ranges;
  };

  /// Counts one level of recursion, so that deeply nested input cannot exhaust the stack.
  class Nesting {
  public:
    explicit Nesting(Parser &parser);
    ~Nesting() { --parser_.depth_; }

  private:
    Parser &parser_;
  };

  // Tokens, and the module's top level: Parser.cpp
  Token advance();
  bool at(std::string_view punctuation) const {
    // No punctuation has more than two characters, and memcmp would be most of a parse.
    return token_.kind == TokenKind::Punctuation && token_.text.size() == punctuation.size() &&
           token_.text.front() == punctuation.front() && token_.text.back() == punctuation.back();
  }
  bool atDotted(std::string_view word) const;
  bool accept(std::string_view punctuation);
  bool acceptDotted(std::string_view word);
  void expect(std::string_view punctuation);
  std::string_view expect(TokenKind kind, std::string_view what);
  bool more() const { return token_.kind != TokenKind::End; }
  void fail(const std::string &message, unsigned line = 0);
  void failExpecting(std::string_view what);
  void skipPast(std::string_view punctuation);
  void parseHeader();
  void parseTopLevel();
  void beginNextModule();
  /// Notes a definition at the top level, and says whether it is the one that counts.
  bool define(std::string_view name);
  void parseFile();
  void parseAlias();

  // Declarations.cpp
  void declare(std::string_view name, Operand operand);
  Attributes parseAttributes();
  Operand makeRegister(const Attributes &attributes);
  void parseRegisters();
  Operand parseVariable(Space space, const Attributes &attributes, bool external);
  void parseVariables(Space space, bool external);
  std::size_t parseInitialiser(Variable &variable, Type type, std::span<const std::size_t> strides,
                               std::size_t offset);
  void parseInitialValue(Variable &variable, Type type, std::size_t offset);
  std::vector<Operand> parseParameters();
  void parseFunctionDirectives(Function &function);
  Function &functionNamed(std::string_view name);
  void parseFunction(bool kernel);

  // Statements.cpp
  void openScope();
  void parseBlock();
  void parseStatement();
  void parseDirectiveStatement();
  void parseLocation();
  void parseLabel(std::string_view name, unsigned line);
  void parseInstruction(const Token &opcode, std::optional<Operand> guard);
  void resolveLabels();

  // Operands.cpp
  const Operand *lookUp(std::string_view name);
  Operand parseOperand();
  Operand parseSingleOperand();
  Operand parseSequence(OperandKind kind, std::string_view close);
  Operand parseAddress();
  Operand parseNamed();
  Operand parseConstant(int minPrecedence = 0);
  Operand parseUnary();
  Operand parseLiteral();
  std::uint64_t parseInteger();
  unsigned parseCount();

  Module &module_;
  Lexer lexer_;
  Token token_;
  std::optional<Failure> failure_;
  unsigned depth_ = 0;

  /// The module's scope first. Those of a function last until its labels are resolved.
  std::deque<Scope> scopes_;
  unsigned scope_ = 0;
  Function *function_ = nullptr;
  /// Of the declaration at the top level that is being read, and of each definition so far.
  Linkage linkage_ = Linkage::Private;
  std::unordered_map<std::string_view, Linkage> definitions_;
  /// Added to the file numbers of a linked module.
  unsigned firstFile_ = 0;
  SourcePosition source_;
  /// Whether a `(` opens a list of operands and not an expression.
  bool inCall_ = false;
};

} // namespace opencuda::vgpu::ptx
