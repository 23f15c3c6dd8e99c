// Clang: takes a metadirective's condition for false unless it is a constant.
// Right: it is evaluated at run time (OpenMP 5.1, section 2.3.4). The parser reads the directive
// and
//   its statement twice, as the branches of an `if`: with the condition true, and with it false.
// Test: tests/programs/openmp/dynamic_conditions.cpp
#include "driver/mend/openmp/variants/DynamicConditions.h"

#include "driver/mend/Mend.h"

#include <clang/Parse/Parser.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend dynamicConditions = {};

/// The parser's function is private.
StmtResult parseBlock(Parser &,
                      bool isExpression) asm("_ZN5clang6Parser22ParseCompoundStatementEb");

namespace {

/// The positions from `begin` to just before `end`.
struct Span {
  unsigned begin;
  unsigned end;
};

/// The parser's current token, at position 0, and those that follow it.
class Ahead {
public:
  explicit Ahead(Parser &parser) : parser_(parser) {}

  Token operator[](unsigned position) const {
    return position == 0 ? parser_.getCurToken()
                         : parser_.getPreprocessor().LookAhead(position - 1);
  }

  bool isWord(unsigned position, ArrayRef<StringRef> words) const {
    const Token token = (*this)[position];
    return token.is(tok::identifier) &&
           llvm::is_contained(words, token.getIdentifierInfo()->getName());
  }

  void copy(Span span, llvm::SmallVectorImpl<Token> &tokens) const {
    for (unsigned position = span.begin; position < span.end; ++position)
      tokens.push_back((*this)[position]);
  }

  /// What follows the token, or the brackets that it opens.
  unsigned afterGroup(unsigned position) const {
    for (int depth = 0; (*this)[position].isNot(tok::eof);) {
      const Token token = (*this)[position++];
      depth += token.isOneOf(tok::l_paren, tok::l_brace, tok::l_square, tok::annot_pragma_openmp);
      depth -=
          token.isOneOf(tok::r_paren, tok::r_brace, tok::r_square, tok::annot_pragma_openmp_end);
      if (depth <= 0)
        break;
    }
    return position;
  }

  unsigned afterStatement(unsigned position) const {
    const Token first = (*this)[position];
    if (first.isAnnotation() ||
        (first.is(tok::l_square) && (*this)[position + 1].is(tok::l_square)))
      return afterStatement(afterGroup(position));
    if (first.is(tok::l_brace))
      return afterGroup(position);
    if (first.isOneOf(tok::kw_for, tok::kw_while, tok::kw_switch, tok::kw_if)) {
      position += (*this)[position + 1].is(tok::kw_constexpr) ? 2 : 1;
      position = afterStatement(afterGroup(position));
      return first.is(tok::kw_if) && (*this)[position].is(tok::kw_else)
                 ? afterStatement(position + 1)
                 : position;
    }
    if (first.is(tok::kw_try)) {
      position = afterGroup(position + 1);
      while ((*this)[position].is(tok::kw_catch))
        position = afterGroup(afterGroup(position + 1));
      return position;
    }
    if (first.is(tok::kw_do))
      position = afterStatement(position + 1);
    while (!(*this)[position].isOneOf(tok::semi, tok::r_brace, tok::eof))
      position = afterGroup(position);
    return (*this)[position].is(tok::semi) ? position + 1 : position;
  }

private:
  Parser &parser_;
};

/// The parser reads `tokens` next, and then goes on from its current token.
void insert(Parser &parser, llvm::SmallVector<Token> tokens) {
  tokens.push_back(parser.getCurToken());
  auto owned = std::make_unique<Token[]>(tokens.size());
  llvm::copy(tokens, owned.get());
  parser.getPreprocessor().EnterTokenStream(std::move(owned), tokens.size(),
                                            /*DisableMacroExpansion=*/true, /*IsReinject=*/true);
  parser.ConsumeAnyToken();
}

Token tokenOf(tok::TokenKind kind, SourceLocation location) {
  Token token;
  token.startToken();
  token.setKind(kind);
  token.setLocation(location);
  return token;
}

bool isDynamic(Parser &parser, Span condition) {
  llvm::SmallVector<Token> tokens;
  Ahead(parser).copy(condition, tokens);
  tokens.push_back(tokenOf(tok::semi, tokens.back().getLocation()));
  insert(parser, tokens);
  const ExprResult value = parser.ParseExpression();
  parser.SkipUntil(tok::semi);
  return value.isUsable() && (value.get()->isValueDependent() ||
                              !value.get()->isIntegerConstantExpr(parser.getActions().Context));
}

/// The first of them in the directive, which ends at `end`.
std::optional<Span> findDynamicCondition(Parser &parser, unsigned end) {
  const Ahead ahead(parser);
  for (unsigned at = 0; at < end; ++at) {
    if (!ahead.isWord(at + 1, {"condition"}) || !ahead[at].isOneOf(tok::l_brace, tok::comma) ||
        ahead[at + 2].isNot(tok::l_paren))
      continue;
    const Span condition = {at + 3, ahead.afterGroup(at + 2) - 1};
    if (condition.begin < condition.end && condition.end < end && isDynamic(parser, condition))
      return condition;
  }
  return std::nullopt;
}

/// Whether any of the variants applies to the statement that follows.
bool hasStatement(const Ahead &ahead, unsigned end) {
  for (unsigned clause = 2; clause + 1 < end;) {
    if (ahead[clause + 1].isNot(tok::l_paren)) {
      ++clause;
      continue;
    }
    const unsigned next = ahead.afterGroup(clause + 1);
    unsigned name = clause + 2;
    if (ahead.isWord(clause, {"when"}))
      while (name < next && ahead[name - 1].isNot(tok::colon))
        name = ahead.afterGroup(name);
    if (name + 1 < next && !ahead.isWord(name + 1, {"update", "enter", "exit"}) &&
        !ahead.isWord(name, {"barrier", "cancel", "cancellation", "depobj", "error", "flush",
                             "interop", "nothing", "taskwait", "taskyield"}))
      return true;
    clause = next;
  }
  return false;
}

/// { int chosen = !!(condition); if (chosen) { `whole` if true } else { `whole` if false } }
/// Clang would leave out the branch of a constant, and number the target regions of the other
/// differently in the two passes. The variable prevents that.
llvm::SmallVector<Token> spellChoice(Parser &parser, Span whole, Span condition) {
  const Ahead ahead(parser);
  const SourceLocation location = ahead[condition.begin].getLocation();
  llvm::SmallVector<Token> tokens;
  const auto add = [&](std::initializer_list<tok::TokenKind> kinds) {
    for (const tok::TokenKind kind : kinds) {
      Token &token = tokens.emplace_back(tokenOf(kind, location));
      if (kind == tok::identifier || tok::getKeywordSpelling(kind))
        token.setIdentifierInfo(parser.getPreprocessor().getIdentifierInfo(
            kind == tok::identifier ? ".chosen" : tok::getKeywordSpelling(kind)));
    }
  };
  const auto addBranch = [&](const char *digit) {
    add({tok::l_brace});
    ahead.copy({whole.begin, condition.begin}, tokens);
    add({tok::numeric_constant});
    tokens.back().setLiteralData(digit);
    tokens.back().setLength(1);
    ahead.copy({condition.end, whole.end}, tokens);
    add({tok::r_brace});
  };
  add({tok::l_brace, tok::kw_int, tok::identifier, tok::equal, tok::exclaim, tok::exclaim,
       tok::l_paren});
  ahead.copy(condition, tokens);
  add({tok::r_paren, tok::semi, tok::kw_if, tok::l_paren, tok::identifier, tok::r_paren});
  addBranch("1");
  add({tok::kw_else});
  addBranch("0");
  add({tok::r_brace});
  return tokens;
}

} // namespace

StmtResult parseAsChoice(Parser &parser) {
  const Ahead ahead(parser);
  if (ahead[0].isNot(tok::annot_pragma_openmp) || !ahead.isWord(1, {"metadirective"}) ||
      !dynamicConditions.isOn())
    return StmtEmpty();
  const unsigned end = ahead.afterGroup(0);
  const std::optional<Span> condition = findDynamicCondition(parser, end);
  if (!condition)
    return StmtEmpty();
  const Span whole = {0, hasStatement(ahead, end) ? ahead.afterStatement(end) : end};
  // Each branch would have its own static variables. Metadirectives.cpp refuses what is left.
  if (llvm::any_of(llvm::seq(end, whole.end),
                   [&](unsigned position) { return ahead[position].is(tok::kw_static); }))
    return StmtEmpty();
  const llvm::SmallVector<Token> choice = spellChoice(parser, whole, *condition);
  for (unsigned position = 0; position < whole.end; ++position)
    parser.ConsumeAnyToken();
  insert(parser, choice);
  return parseBlock(parser, /*isExpression=*/false);
}

} // namespace opencuda::mend
