// In CUDA, a barrier does not wait for threads that have returned. In SYCL all must come to it. So
// a return clears a flag, and the work up to the last barrier depends on that flag.
#include "tools/migrate/model/DeviceQueries.h"
#include "tools/migrate/sycl/Context.h"
#include "tools/migrate/sycl/Divergence.h"

namespace opencuda::migrate::sycl {
namespace {

using device::Expression;
using device::Statement;
using llvm::ArrayRef;
using enum Statement::Kind;

bool hasBarrier(const Statement &statement) {
  return device::anyExpression(statement, leadsToBarrier);
}

bool has(const Statement &root, Statement::Kind kind) {
  return device::anyStatement(root, [&](const Statement &each) { return each.kind == kind; });
}

/// Whether a break or a continue in it belongs to a loop around it.
bool jumpsOut(const Statement &statement) {
  if (statement.kind == Switch)
    return has(statement, Continue);
  return statement.kind == Break || statement.kind == Continue ||
         ((statement.kind == If || statement.kind == Block) &&
          (llvm::any_of(statement.body, jumpsOut) || llvm::any_of(statement.otherwise, jumpsOut)));
}

/// Whether a work-item with indices out of range may evaluate it.
bool isHarmless(const Expression &expression) {
  using Kind = Expression::Kind;
  if (expression.kind == Kind::AddressOf)
    return llvm::all_of(expression.operands[0].operands, isHarmless);
  const bool divides = (expression.text == "/" || expression.text == "%") &&
                       expression.type.kind == device::Type::Kind::Integer &&
                       device::anyExpression(expression.operands[1], [](const Expression &each) {
                         return each.kind == Kind::Variable;
                       });
  return !divides && expression.kind != Kind::Index && expression.kind != Kind::Dereference &&
         !device::hasSideEffects(expression) && llvm::all_of(expression.operands, isHarmless);
}

class Deferral {
public:
  Deferral(Context &context, const device::Function &kernel, FunctionId id,
           const Divergence &divergence)
      : context_(context), program_(context.program), divergence_(divergence), kernel_(kernel),
        body_(definitionOf(program_.functions[id])->body),
        flag_(unusedName(program_, id, "active")), step_(indentationOf(program_.files[body_.file])),
        id_(id) {}

  bool run() {
    const ArrayRef<Statement> all = kernel_.body;
    const size_t tail = llvm::find_if(llvm::reverse(all), hasBarrier) - all.rbegin();
    const Statement &last = all.drop_back(tail).back();
    const bool isBranch = last.kind == If && !isUniform(last.value);
    if (!guard(all.drop_back(tail + isBranch)) || (isBranch && !flatten(last, tail > 0)) ||
        steersBarriers() ||
        llvm::any_of(
            edits_,
            [&](const Edit &edit) { return edit.span.empty() || !body_.contains(edit.span); }) ||
        (tail > 0 && extentOf(last).empty()))
      return false;
    for (const Edit &edit : edits_)
      context_.rewriter.replace(edit.span, edit.pattern, edit.part);
    if (tail > 0 && !isBranch)
      context_.rewriter.insertAfter(extentOf(last), "\nif (!" + flag_ + ")\n" + step_ + "return;");
    std::vector<std::string> &prologue = context_.prologues[id_];
    const std::string declaration =
        "bool " + flag_ + " = true; // A work-item that is done must still come to each barrier.";
    if (!llvm::is_contained(prologue, declaration))
      prologue.push_back(declaration);
    return true;
  }

private:
  struct Edit {
    Span span;
    std::string pattern;
    Span part = span;
  };

  /// Empty if it is no statement of the kernel's own text.
  Span extentOf(const Statement &statement) const {
    const Span extent = statementAround(program_, body_, statement.place);
    const bool isPartOfAnother =
        statement.kind == Evaluate && extent.begin != statement.place.begin;
    return isPartOfAnother ? Span() : extent;
  }

  bool isUniform(const std::optional<Expression> &expression) const {
    return !expression || divergence_.of(*expression) == Varies::Never;
  }

  /// Whether it only keeps values that all work-items agree on, or makes a jump that all make.
  bool isBookkeeping(const Statement &statement) const {
    const auto isShared = [&](const Expression &each) {
      const device::Variable *variable = isWrite(each) ? variableAt(each.operands[0]) : nullptr;
      return variable && variable->space == device::Space::Private &&
             divergence_.of(*variable) == Varies::Never;
    };
    return !device::anyExpression(statement, [&](const Expression &each) {
      return divergence_.of(each) != Varies::Never || (isWrite(each) && !isShared(each)) ||
             (!isWrite(each) && each.kind >= Expression::Kind::Call &&
              device::hasSideEffects(each));
    });
  }

  /// Only if nothing in the statement comes after them.
  bool replaceReturns(const Statement &statement) {
    if (statement.kind == Return)
      edits_.push_back({extentOf(statement), flag_ + " = false;"});
    if (statement.kind != If && statement.kind != Block)
      return statement.kind == Return || !has(statement, Return);
    return llvm::all_of(std::array{&statement.body, &statement.otherwise}, [&](const auto *list) {
      return llvm::all_of(*list, [&](const Statement &each) {
        return &each == &list->back() ? replaceReturns(each) : !has(each, Return);
      });
    });
  }

  bool guardStructure(const Statement &statement) {
    if (statement.kind == Evaluate)
      return isBarrier(*statement.value) && statement.value->operands.empty();
    for (const auto *part : {&statement.value, &statement.step})
      if (*part)
        steering_.push_back(&**part);
    // A loop's second round comes after the returns of its first.
    hasReturned_ |= statement.kind != If && statement.kind != Block && has(statement, Return);
    return statement.kind != Declare && statement.kind != Switch && statement.kind != Return &&
           isUniform(statement.value) && guard(statement.body) && guard(statement.otherwise);
  }

  /// Threads that skip a kernel's last barriers go on to its end, as if they had returned.
  bool flatten(const Statement &branch, bool isFollowed) {
    const Span condition = branch.value->place;
    const StringRef after = textAfter(program_, condition);
    const StringRef body = after.substr(1).ltrim();
    const unsigned end = program_.files[condition.file].text.size() - body.size();
    if (!branch.otherwise.empty() || !after.starts_with(")") || extentOf(branch).empty() ||
        device::anyExpression(*branch.value, leadsToBarrier) ||
        (isFollowed && (hasReturned_ || has(branch, Return))))
      return false;
    edits_.push_back({{condition.file, extentOf(branch).begin, end},
                      flag_ + (hasReturned_ ? " = " + flag_ + " && $(0);\n" : " = $0;\n"),
                      condition});
    hasReturned_ = true;
    return guard(branch.body);
  }

  bool guardWork(const Statement &statement) {
    if (statement.kind == Declare) {
      if (!hasReturned_ || !statement.value || isHarmless(*statement.value))
        return true;
      written_.insert(statement.variable);
      edits_.push_back({statement.value->place, flag_ + " ? $(0) : 0"});
      return isScalar(statement.value->type) &&
             statement.value->kind != Expression::Kind::AddressOf;
    }
    if (hasReturned_) {
      device::forEachExpression(statement, [&](const Expression &each) {
        if (isWrite(each))
          written_.insert(variableAt(each.operands[0]));
      });
      if (statement.kind == If && statement.otherwise.empty())
        edits_.push_back(
            {statement.value->place,
             flag_ + (precedenceOf(*statement.value) < device::Precedence::And ? " && $(0)"
                                                                               : " && $0")});
      else
        edits_.push_back(
            {extentOf(statement), "if (" + flag_ + ")\n" + step_ + indented(step_, "$0")});
    }
    hasReturned_ |= has(statement, Return);
    return !jumpsOut(statement) && replaceReturns(statement);
  }

  bool guard(ArrayRef<Statement> statements) {
    return llvm::all_of(statements, [&](const Statement &each) {
      return hasBarrier(each) ? guardStructure(each) : isBookkeeping(each) || guardWork(each);
    });
  }

  /// Whether work that some work-items skip decides if they come to a barrier.
  bool steersBarriers() const {
    return llvm::any_of(steering_, [&](const Expression *root) {
      return device::anyExpression(*root, [&](const Expression &each) {
        return each.variable && each.variable->space == device::Space::Private &&
               written_.contains(each.variable);
      });
    });
  }

  Context &context_;
  const CudaProgram &program_;
  const Divergence &divergence_;
  const device::Function &kernel_;
  Span body_;
  std::string flag_, step_;
  FunctionId id_;
  bool hasReturned_ = false;
  std::vector<Edit> edits_;
  std::vector<const Expression *> steering_;
  std::set<const device::Variable *> written_;
};

} // namespace

bool deferReturns(Context &context, const device::Function &kernel, const Divergence &divergence) {
  const std::optional<FunctionId> id = functionAt(context.program, kernel.place);
  return id && Deferral(context, kernel, *id, divergence).run();
}

} // namespace opencuda::migrate::sycl
