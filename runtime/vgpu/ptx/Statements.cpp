// The bodies of functions.
#include "runtime/vgpu/ptx/Parser.h"

namespace opencuda::vgpu::ptx {

void Parser::openScope() {
  scopes_.emplace_back().parent = scope_;
  scope_ = scopes_.size() - 1;
}

void Parser::parseBlock() {
  const Nesting nesting(*this);
  expect("{");
  openScope();
  while (more() && !at("}"))
    parseStatement();
  scope_ = scopes_[scope_].parent;
  expect("}");
}

void Parser::parseStatement() {
  if (at("{"))
    return parseBlock();
  if (accept(";"))
    return;
  if (token_.kind == TokenKind::Dotted)
    return parseDirectiveStatement();

  std::optional<Operand> guard;
  if (accept("@")) {
    guard = parseSingleOperand();
    if (guard->kind != OperandKind::Register || function_->registers[guard->index] != pred)
      fail("a guard must be a declared predicate register");
  }
  const Token first = token_;
  expect(TokenKind::Name, "an instruction");
  if (!guard && accept(":"))
    return parseLabel(first.text, first.line);
  parseInstruction(first, std::move(guard));
}

void Parser::parseDirectiveStatement() {
  if (acceptDotted("reg"))
    return parseRegisters();
  if (acceptDotted("loc"))
    return parseLocation();
  if (acceptDotted("pragma"))
    return skipPast(";");
  if (acceptDotted("file"))
    return parseFile();
  const bool external = acceptDotted("extern");
  const std::optional<Space> space = spaceNamed(token_.text);
  if (!space)
    return failExpecting("a declaration or an instruction");
  advance();
  parseVariables(*space, external);
}

void Parser::parseLocation() {
  source_.file = firstFile_ + parseCount();
  source_.line = parseCount();
  parseCount();
  // `, function_name label[+n]` and `, inlined_at file line column`
  while (accept(",")) {
    if (expect(TokenKind::Name, "an attribute of .loc") == "function_name")
      advance();
    while (accept("+") || token_.kind == TokenKind::Number)
      parseCount();
  }
}

void Parser::parseLabel(std::string_view name, unsigned line) {
  const Operand label{.kind = OperandKind::Label, .index = unsigned(function_->labels.size())};
  declare(name, label);
  function_->labels.emplace_back();
  // An indirect call finds its target by address, so it needs neither of these.
  if (acceptDotted("callprototype") || acceptDotted("calltargets"))
    return skipPast(";");
  if (acceptDotted("branchtargets"))
    function_->labels.back().targets = parseSequence(OperandKind::List, ";").elements;
  function_->body.push_back({.operands = {label}, .line = line});
}

void Parser::parseInstruction(const Token &opcode, std::optional<Operand> guard) {
  Instruction instruction{
      .opcode = opcode.text, .guard = std::move(guard), .line = opcode.line, .source = source_};
  instruction.modifiers.reserve(3);
  while (token_.kind == TokenKind::Dotted)
    instruction.modifiers.push_back(advance().text);
  inCall_ = opcode.text == "call";
  instruction.operands = parseSequence(OperandKind::List, ";").elements;
  inCall_ = false;
  function_->body.push_back(std::move(instruction));
}

/// A name that was unknown where it stood is a label further on, or else a special register.
void Parser::resolveLabels() {
  const auto resolve = [&](Operand &operand) {
    if (operand.kind != OperandKind::Special)
      return;
    for (unsigned scope = operand.index; scope != 0; scope = scopes_[scope].parent) {
      const auto found = scopes_[scope].names.find(operand.name);
      if (found != scopes_[scope].names.end() && found->second.kind == OperandKind::Label) {
        operand = found->second;
        return;
      }
    }
    if (!operand.name.starts_with('%'))
      fail("'" + std::string(operand.name) + "' is not declared", unsigned(operand.value));
  };
  for (Instruction &instruction : function_->body)
    for (Operand &operand : instruction.operands)
      forEachOperand(operand, resolve);
  for (Label &label : function_->labels)
    for (Operand &target : label.targets)
      resolve(target);
}

} // namespace opencuda::vgpu::ptx
