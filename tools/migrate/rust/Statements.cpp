#include "tools/migrate/rust/Statements.h"

#include "tools/migrate/rust/Loops.h"
#include "tools/migrate/rust/Simplify.h"

#include <llvm/ADT/StringExtras.h>

namespace opencuda::migrate::rust {
namespace {

using namespace device;
using llvm::ArrayRef;
using llvm::StringRef;
using Kind = Statement::Kind;

bool declares(ArrayRef<Statement> statements) {
  return llvm::any_of(statements, [](const Statement &each) { return each.variable; });
}

/// No variable hides another, so a block can lose its braces and a loop's step can be repeated.
class FunctionPrinter {
public:
  FunctionPrinter(const Body &body, Crate &crate, Writer &out)
      : body_(body), crate_(crate), out_(out), expressions_(crate) {}

  void print(const Function &function, StringRef qualifiers) {
    forEachExpression(body_.statements, [&](const Expression &each) {
      if (each.function)
        callees_.insert(crate_.names.of(each.function));
    });
    signature(function, qualifiers);
    returnsValue_ = function.result.kind != Type::Kind::Void;
    const bool mayEnd = returnsValue_ && !neverEnds(body_.statements);
    statements(body_.statements, !mayEnd);
    if (mayEnd)
      out_.line("unreachable!()");
    out_.close();
  }

private:
  /// What `break` or `continue` may leave.
  struct Frame {
    /// Null for a labelled block.
    const Statement *loop = nullptr;
    /// What C does before the next round, and Rust does not.
    std::vector<Statement> ending = {};
    bool isNamed = false;
  };

  void signature(const Function &function, StringRef qualifiers) {
    std::vector<std::string> parameters;
    parameters.reserve(function.parameters.size());
    for (const Variable *parameter : function.parameters)
      parameters.push_back(binding(*parameter) + ": " + crate_.names.type(parameter->type));
    const std::string head = qualifiers.str() + "fn " + crate_.names.of(&function) + "(";
    const std::string tail = function.result.kind == Type::Kind::Void
                                 ? ")"
                                 : ") -> " + crate_.names.type(function.result);
    const std::string whole = head + llvm::join(parameters, ", ") + tail;
    if (out_.fits(whole + " {"))
      return out_.open(whole);
    out_.line(head);
    for (const std::string &parameter : parameters)
      out_.line("    " + parameter + ",");
    out_.open(tail);
  }

  std::string binding(const Variable &variable) {
    const StringRef wanted = variable.name == "self" ? "this"
                             : variable.name.empty() ? "_unused"
                                                     : StringRef(variable.name);
    const std::string name = expressions_.freshName(wanted, callees_);
    expressions_.locals[&variable] = name;
    return (body_.changed.contains(&variable) ? "mut " : "") + name;
  }

  /// The last one gives the function's value if `isTail`.
  void statements(ArrayRef<Statement> list, bool isTail = false) {
    const auto outer = expressions_.locals;
    for (const auto &[index, each] : llvm::enumerate(list))
      commented(each, isTail && llvm::all_of(list.drop_front(index + 1), isEmpty),
                list.size() == 1);
    expressions_.locals = outer;
  }

  void commented(const Statement &each, bool isTail = false, bool isAlone = false) {
    if (each.comments.followsBlankLine)
      out_.blankLine();
    out_.comments(each.comments.before);
    const size_t start = out_.position(), notesBefore = crate_.notes.size();
    statement(each, isTail, isAlone);
    if (out_.position() == start)
      out_.comments(each.comments.after);
    else
      out_.commentAfter(each.body.empty() ? out_.position() - 1 : start, each.comments.after);
    for (size_t index = crate_.notes.size(); index-- > notesBefore;)
      if (shownNotes_.insert(index).second)
        out_.insert(start, "// " + commentOf(crate_.notes[index]));
  }

  void statement(const Statement &each, bool isTail, bool isAlone) {
    switch (each.kind) {
    case Kind::Block:
      return block(each.body, isTail, isAlone);
    case Kind::Declare:
      return declare(*each.variable, each.value);
    case Kind::Evaluate:
      return evaluate(*each.value);
    case Kind::If:
      return choose(each, isTail);
    case Kind::For:
    case Kind::While:
    case Kind::DoWhile:
      return loop(each);
    case Kind::Switch:
      return match(each, isTail);
    case Kind::Break:
    case Kind::Continue:
      return jump(each.kind);
    case Kind::Return:
      return leave(each, isTail);
    case Kind::Case:
      return;
    }
  }

  void block(ArrayRef<Statement> list, bool isTail, bool isAlone) {
    if (isAlone || !declares(list))
      return statements(list, isTail);
    out_.open("");
    statements(list, isTail);
    out_.close();
  }

  void declare(const Variable &variable, const std::optional<Expression> &given) {
    if (isShared(variable))
      return out_.line("let " + binding(variable) + " = " + sharedStorage(variable, crate_.names) +
                       ";");
    const Type &type = variable.type;
    const Expression value = given ? *given
                             : isScalar(type)
                                 ? zeroOf(type)
                                 : Expression{.kind = Expression::Kind::Aggregate, .type = type};
    if (isOverAligned(variable)) {
      const std::string text = alignedType(variable) + "(" + expressions_.typed(value).text + ")";
      return out_.line("let " + binding(variable) + " = " + text + ";");
    }
    const std::string text = expressions_.coerced(value).text;
    const bool isConstant = isLiteral(value) && isNamedConstant(variable);
    const bool needsType = isConstant || isUntyped(value) || isCoercion(value);
    out_.line((isConstant ? "const " : "let ") + binding(variable) +
              (needsType ? ": " + crate_.names.type(type) : "") + " = " + text + ";");
  }

  /// A `const` is in scope in all of its block, so no other variable may have its name.
  bool isNamedConstant(const Variable &variable) const {
    return variable.type.isConst && llvm::isUpper(variable.name[0]) &&
           !body_.changed.contains(&variable) &&
           expressions_.freshName(variable.name, callees_) == variable.name &&
           !anyStatement(body_.statements, [&](const Statement &each) {
             return each.variable && each.variable != &variable &&
                    each.variable->name == variable.name;
           });
  }

  void evaluate(const Expression &value) {
    const auto &operands = value.operands;
    if (value.kind == Expression::Kind::Conditional)
      return choose(makeIf(operands[0], {makeEvaluate(operands[1])}, {makeEvaluate(operands[2])}),
                    false);
    for (const std::string &effect : expressions_.effects(value))
      out_.line(effect + ";");
  }

  std::string condition(const Expression &value) { return expressions_.value(value).at(Level::Or); }

  void choose(const Statement &first, bool isTail) {
    out_.open("if " + condition(*first.value));
    const Statement *choice = &first;
    const auto isChained = [](ArrayRef<Statement> list) {
      return list.size() == 1 && list[0].kind == Kind::If && list[0].comments.before.empty();
    };
    for (; isChained(choice->otherwise); choice = &choice->otherwise[0]) {
      statements(choice->body, isTail);
      out_.reopen("else if " + condition(*choice->otherwise[0].value));
      out_.commentAfter(out_.position() - 1, choice->otherwise[0].comments.after);
    }
    statements(choice->body, isTail);
    if (!choice->otherwise.empty()) {
      out_.reopen("else");
      statements(choice->otherwise, isTail);
    }
    out_.close();
  }

  std::string rangeText(const Range &range, const Statement &loop) {
    // A method such as abs cannot be called on a number whose type is still open.
    const bool needsType = isUntyped(range.from) && isUntyped(range.to) &&
                           (!isSameType(range.counter->type, integerType()) ||
                            anyExpression(loop.body, [](const Expression &each) {
                              return each.kind == Expression::Kind::Intrinsic &&
                                     !hasSideEffects(each) && isInteger(each.operands[0].type);
                            }));
    std::string from =
        (needsType ? expressions_.typed(range.from) : expressions_.value(range.from)).at(Level::Or);
    const std::string to =
        (range.isInclusive ? "..=" : "..") + expressions_.value(range.to).at(Level::Or);
    const std::string step = range.step ? expressions_.asType(*range.step, "usize").text : "";
    if (!out_.fits("for " + range.counter->name + " in (" + from + to + ").step_by(" + step +
                   ") {") &&
        !isUntyped(range.from)) {
      const std::string name = expressions_.freshName("first", callees_);
      out_.line("let " + name + " = " + std::exchange(from, name) + ";");
    }
    const std::string text = from + to;
    if (range.step)
      return "(" + text + ").step_by(" + step + ")";
    return range.isReversed ? "(" + text + ").rev()" : text;
  }

  void loop(const Statement &loop) {
    const auto outer = expressions_.locals;
    if (const auto range = loop.kind == Kind::For ? rangeOf(loop, body_) : std::nullopt) {
      const std::string text = rangeText(*range, loop);
      binding(*range->counter);
      repeat("for " + expressions_.locals[range->counter] + " in " + text, {&loop}, loop.body);
    } else if (loop.kind != Kind::DoWhile || isEndless(loop)) {
      for (const Statement &each : loop.start)
        commented(each);
      Frame frame{&loop};
      if (loop.step)
        frame.ending = {makeEvaluate(*loop.step)};
      repeat(isEndless(loop) ? "loop" : "while " + condition(*loop.value), frame, loop.body);
    } else if (isLiteral(*loop.value, 0) && !jumpsOut(loop.body, Kind::Break) &&
               !jumpsOut(loop.body, Kind::Continue)) {
      block(loop.body, false, false);
    } else {
      const Statement stop = makeStatement(Kind::Break);
      repeat("loop",
             {&loop, {isLiteral(*loop.value) ? stop : makeIf(negated(*loop.value), {stop})}},
             loop.body);
    }
    expressions_.locals = outer;
  }

  void repeat(const std::string &head, const Frame &frame, ArrayRef<Statement> body) {
    const size_t start = out_.position();
    out_.open(head);
    frames_.push_back(frame);
    statements(body);
    if (!neverEnds(body))
      statements(frame.ending);
    closeFrame(start);
  }

  std::string label(size_t depth) const {
    const bool isLoop = frames_[depth].loop;
    const auto outer = llvm::count_if(ArrayRef(frames_).take_front(depth),
                                      [&](const Frame &each) { return !each.loop != isLoop; });
    return (isLoop ? "'round" : "'switch") + (outer == 0 ? "" : "_" + std::to_string(outer + 1));
  }

  void closeFrame(size_t start) {
    if (frames_.back().isNamed)
      out_.prefix(start, label(frames_.size() - 1) + ": ");
    frames_.pop_back();
    out_.close();
  }

  void jump(Kind kind) {
    size_t depth = breakTarget_.value_or(frames_.size() - 1);
    while (kind == Kind::Continue && !frames_[depth].loop)
      --depth;
    if (kind == Kind::Continue) {
      breakTarget_ = depth;
      statements(std::vector(frames_[depth].ending));
      breakTarget_.reset();
    }
    const bool needsLabel = !frames_.back().loop;
    frames_[depth].isNamed |= needsLabel;
    out_.line((kind == Kind::Break ? "break" : "continue") +
              (needsLabel ? " " + label(depth) : "") + ";");
  }

  std::string pattern(const Arm &arm, const Type &type) {
    std::vector<std::string> values;
    for (const Statement *label : arm.labels)
      if (label->value)
        values.push_back(expressions_.value(caseValue(*label->value, type)).text);
    return arm.isDefault ? "_" : llvm::join(values, " | ");
  }

  void match(Statement choice, bool isTail) {
    // A label has the type of the promoted subject, which its constant may not have.
    for (Statement &each : choice.body)
      if (each.kind == Kind::Case && each.value && each.value->kind == Expression::Kind::Constant)
        each.value->type = crate_.names.constant(each.value->text).value.type;
    const std::vector<Arm> arms = armsOf(choice);
    for (const Statement &each : choice.body)
      if (each.kind == Kind::Declare && !each.value)
        commented(each);
    const size_t start = out_.position();
    const bool isLeftEarly =
        llvm::any_of(arms, [](const Arm &arm) { return jumpsOut(arm.body, Kind::Break); });
    if (isLeftEarly) {
      out_.open("");
      frames_.emplace_back();
    }
    const Expression subject = subjectOf(choice);
    out_.open("match " + expressions_.typed(subject).at(Level::Or));
    for (const Arm &arm : arms) {
      for (const Statement *label : arm.labels)
        out_.comments(label->comments.before);
      const size_t head = out_.position();
      out_.open(pattern(arm, subject.type) + " =>");
      for (const Statement *label : arm.labels)
        out_.commentAfter(out_.position() - 1, label->comments.after);
      const bool isOneBlock = !arm.body.empty() && arm.body[0].kind == Kind::Block &&
                              llvm::all_of(llvm::drop_begin(arm.body), isEmpty);
      statements(isOneBlock ? ArrayRef(arm.body).take_front() : ArrayRef(arm.body),
                 isTail && !isLeftEarly);
      out_.closeArm(head);
    }
    out_.close();
    if (isLeftEarly)
      closeFrame(start);
  }

  void leave(const Statement &exit, bool isTail) {
    if (returnsValue_ && exit.value) {
      const Code value = expressions_.coerced(*exit.value);
      return out_.line(isTail ? value.text : "return " + value.text + ";");
    }
    if (exit.value)
      evaluate(*exit.value);
    if (!isTail)
      out_.line("return;");
  }

  const Body &body_;
  Crate &crate_;
  Writer &out_;
  Expressions expressions_;
  llvm::StringSet<> callees_;
  std::vector<Frame> frames_;
  /// Set while a `continue` tests its do-while loop's condition.
  std::optional<size_t> breakTarget_;
  llvm::DenseSet<size_t> shownNotes_;
  bool returnsValue_ = false;
};

} // namespace

void printFunction(const Function &function, const Body &body, StringRef qualifiers, Crate &crate,
                   Writer &out) {
  FunctionPrinter(body, crate, out).print(function, qualifiers);
}

std::string alignedType(const Variable &variable) {
  return "Aligned" + std::to_string(variable.alignment);
}

std::string sharedStorage(const Variable &variable, const Names &names) {
  const bool isDynamic = variable.space == Space::DynamicShared;
  const bool isAligned =
      variable.alignment >
      (isDynamic || sizeOf(variable.type) >= 16 ? 16 : alignmentOf(variable.type));
  return (isDynamic ? "dynamic_shared!(" : "shared!(") +
         names.type(pointerToShared(variable).element()) +
         (isAligned ? ", align = " + std::to_string(variable.alignment) : "") + ")";
}

} // namespace opencuda::migrate::rust
