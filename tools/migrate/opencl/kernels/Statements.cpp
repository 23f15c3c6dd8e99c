#include "tools/migrate/opencl/kernels/Statements.h"

#include "tools/migrate/opencl/kernels/Layout.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/SaveAndRestore.h>

namespace opencuda::migrate::opencl {
namespace {

using device::Expression;
using device::Statement;
using device::Type;
using Kind = Statement::Kind;

bool onlyHoldsComments(const Statement &statement) {
  return statement.kind == Kind::Block && statement.body.empty();
}

llvm::ArrayRef<Statement> withoutBlock(llvm::ArrayRef<Statement> body) {
  const bool isOneBlock = body.size() == 1 && body[0].kind == Kind::Block &&
                          body[0].comments.before.empty() && body[0].comments.after.empty();
  return isOneBlock ? llvm::ArrayRef(body[0].body) : body;
}

Type changeable(Type type) {
  type.isConst = false;
  if (isArray(type))
    type.inner = {changeable(type.element())};
  return type;
}

std::string pragmaOf(const Statement &loop) {
  if (!loop.unroll)
    return "";
  return *loop.unroll ? llvm::formatv("#pragma unroll {0}\n", *loop.unroll).str()
                      : "#pragma unroll\n";
}

} // namespace

uint64_t alignmentAssumedBy(const Expression &expression) {
  if (expression.kind != Expression::Kind::Cast || !isPointer(expression.type))
    return 0;
  const Type &from = expression.operands[0].type;
  const uint64_t assumed = alignmentOf(expression.type.element());
  return !from.inner.empty() && assumed > alignmentOf(from.element()) ? assumed : 0;
}

uint64_t StatementPrinter::alignmentAssumedOf(const device::Variable &variable) const {
  if (!isArray(variable.type) || !scope_.instance.function)
    return 0;
  uint64_t assumed = isShared(variable) ? localAlignment_ : 0;
  forEachExpression(scope_.instance.function->body, [&](const Expression &each) {
    if (alignmentAssumedBy(each) > assumed &&
        anyExpression(each, [&](const Expression &part) { return part.variable == &variable; }))
      assumed = alignmentAssumedBy(each);
  });
  return assumed;
}

std::string StatementPrinter::print(llvm::ArrayRef<Statement> statements) {
  std::string text;
  for (const Statement &statement : statements)
    text += print(statement);
  return text;
}

std::string StatementPrinter::print(const Statement &statement) {
  if (statement.variable && !scope_.staysInPlace(*statement.variable))
    return "";
  const llvm::SaveAndRestore fresh(remarks_, std::string());
  const std::string code = codeOf(statement);
  remark(statement);
  const device::Comments &comments = statement.comments;
  return withComments({comments.before, "", comments.followsBlankLine}, remarks_) +
         (statement.kind == Kind::For ? "" : pragmaOf(statement)) +
         withComments({.after = code.starts_with('#') ? "" : comments.after}, code);
}

void StatementPrinter::check(const Statement &statement) {

  for (const auto *part : {&statement.value, &statement.step})
    if (*part)
      forEachExpression(**part, [&](const Expression &each) {
        if (const Note *note = scope_.file.inference.noteOn(each))
          scope_.add(*note);
      });
}

void StatementPrinter::remark(const Statement &statement) {
  remarks_ += scope_.takeComments(statement.place);
}

std::string StatementPrinter::codeOf(const Statement &statement) {
  check(statement);
  const auto test = [&](bool isCondition = true) {
    std::string text = isCondition ? expressions_.condition(*statement.value)
                                   : expressions_.promoted(*statement.value);
    remark(statement);
    return text;
  };
  switch (statement.kind) {
  case Kind::Block:
    return statement.body.empty() ? "" : "{\n" + print(statement.body) + "}\n";
  case Kind::If:
    return branch(statement);
  case Kind::For:
    return forLoop(statement);
  case Kind::While: {
    const std::string head = "while (" + test() + ")";
    return head + bodyOf(statement.body, needsBraces(statement.body, false));
  }
  case Kind::DoWhile: {
    const std::string tail = "} while (" + test() + ");\n";
    return "do {\n" + print(withoutBlock(statement.body)) + tail;
  }
  case Kind::Switch: {
    const std::string head = "switch (" + test(false) + ") {\n";
    return head + cases(statement.body) + "}\n";
  }
  case Kind::Case:
    return statement.value ? "case " + expressions_.value(*statement.value) + ":\n" : "default:\n";
  default:
    return simple(statement) + ";\n";
  }
}

std::string StatementPrinter::simple(const Statement &statement) {
  const Expression *value = statement.value ? &*statement.value : nullptr;
  switch (statement.kind) {
  case Kind::Declare:
    return declare(*statement.variable, value);
  case Kind::Break:
    return "break";
  case Kind::Continue:
    return "continue";
  case Kind::Return:
    return value ? "return " + expressions_.value(*value) : "return";
  default:
    return expressions_.effect(*value);
  }
}

std::string StatementPrinter::declare(const device::Variable &variable, const Expression *value) {
  const Type &type = variable.type;
  std::string text = scope_.file.declarations.declare(
      value ? type : changeable(type), scope_.spacesOf(variable),
      (variable.isRestrict && isPointer(type) ? "restrict " : "") + scope_.nameOf(variable),
      scope_.file.storage.spaceOf(variable));
  const uint64_t alignment = std::max<uint64_t>(variable.alignment, alignmentAssumedOf(variable));
  if (alignment > alignmentOf(type))
    text += alignedTo(alignment);
  return value ? text + " = " + expressions_.initialiser(*value) : text;
}

/// Those that the source has stay.
bool StatementPrinter::needsBraces(llvm::ArrayRef<Statement> body, bool isBeforeElse) const {
  if (body.size() != 1)
    return true;
  const Statement &only = body.front();
  if (only.kind == Kind::Block || only.kind == Kind::Declare || only.unroll ||
      !only.comments.before.empty() || !only.otherwise.empty() ||
      (isBeforeElse && !only.body.empty()))
    return true;
  if (only.place.empty())
    return !only.body.empty();
  return scope_.file.program.text({only.place.file, 0, only.place.begin}).rtrim().ends_with("{");
}

std::string StatementPrinter::bodyOf(llvm::ArrayRef<Statement> body, bool needsBraces) {
  return needsBraces ? " {\n" + print(withoutBlock(body)) + "}\n" : "\n" + print(body);
}

std::string StatementPrinter::branch(const Statement &statement) {
  const std::vector<Statement> &otherwise = statement.otherwise;
  const bool isChain = otherwise.size() == 1 && otherwise[0].kind == Kind::If &&
                       otherwise[0].comments.before.empty();
  const bool hasBraces = needsBraces(statement.body, !otherwise.empty()) ||
                         (!otherwise.empty() && !isChain && needsBraces(otherwise, false));
  std::string text = "if (" + expressions_.condition(*statement.value) + ")";
  remark(statement);
  text += bodyOf(statement.body, hasBraces);
  if (isChain)
    return text + "else " +
           withComments({.after = otherwise[0].comments.after}, codeOf(otherwise[0]));
  return otherwise.empty() ? text : text + "else" + bodyOf(otherwise, hasBraces);
}

/// Unset if it cannot stand in the loop's parentheses, where variables share their specifiers.
std::optional<std::string> StatementPrinter::loopStart(llvm::ArrayRef<Statement> start) {
  const auto specifiersOf = [&](const device::Variable &variable) {
    const std::string type =
        scope_.file.declarations.declare(variable.type, scope_.spacesOf(variable));
    return llvm::StringRef(type).take_front(type.find_first_of("*([")).rtrim().str();
  };
  const auto fits = [&](const Statement &each) {
    const device::Variable *first = start.front().variable;
    if (!first)
      return each.kind == Kind::Evaluate;
    return each.variable && scope_.staysInPlace(*each.variable) &&
           (each.value || !each.variable->type.isConst) &&
           specifiersOf(*each.variable) == specifiersOf(*first);
  };
  if (!llvm::all_of(start, fits))
    return std::nullopt;
  llvm::SmallVector<std::string> parts;
  for (const Statement &each : start) {
    check(each);
    const size_t shared = each.variable && !parts.empty() ? specifiersOf(*each.variable).size() : 0;
    parts.push_back(simple(each).substr(shared));
  }
  return llvm::join(parts, ", ");
}

std::string StatementPrinter::forLoop(const Statement &statement) {
  const std::optional<std::string> start = loopStart(statement.start);
  std::string text = pragmaOf(statement) + "for (" + start.value_or("") + "; ";
  text += (statement.value ? expressions_.condition(*statement.value) : "") + "; ";
  text += (statement.step ? expressions_.effect(*statement.step) : "") + ")";
  remark(statement);
  text += bodyOf(statement.body, needsBraces(statement.body, false));
  return start ? text : "{\n" + print(statement.start) + text + "}\n";
}

/// In C a label must have a statement after it, and a declaration is none.
std::string StatementPrinter::cases(llvm::ArrayRef<Statement> statements) {
  std::string text;
  bool isAfterLabel = false;
  for (const Statement &statement : statements) {
    if (isAfterLabel && statement.kind == Kind::Declare)
      text += ";\n";
    text += print(statement);
    if (!onlyHoldsComments(statement))
      isAfterLabel = statement.kind == Kind::Case;
  }
  return isAfterLabel ? text + "break;\n" : text;
}

} // namespace opencuda::migrate::opencl
