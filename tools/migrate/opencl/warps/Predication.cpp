#include "tools/migrate/opencl/warps/Predication.h"

#include "tools/migrate/model/DeviceBuild.h"
#include "tools/migrate/opencl/warps/Meeting.h"
#include "tools/migrate/opencl/warps/Scopes.h"

#include <map>

namespace opencuda::migrate::opencl {
namespace {

using namespace device;
using List = llvm::ArrayRef<Statement>;
using enum Statement::Kind;

/// Hands the comments of a statement to those from `first` on, which it became.
void keepComments(const Comments &comments, Statements &out, size_t first) {
  if (first == out.size())
    return;
  std::vector<std::string> &before = out[first].comments.before;
  before.insert(before.begin(), comments.before.begin(), comments.before.end());
  out[first].comments.followsBlankLine = comments.followsBlankLine;
  if (!comments.after.empty())
    out[first].comments.after = comments.after;
}

/// Rewrites one function's body.
class Predicator {
public:
  Predicator(const Uniformity &uniformity, const Harmless &harmless, Locals &locals,
             std::set<const Function *> &flagged, std::vector<Note> &notes)
      : uniformity_(uniformity), collectives_(uniformity.collectives()), harmless_(harmless),
        locals_(locals), hoister_(uniformity, harmless, locals, flagged), notes_(notes) {}

  /// `active` is the parameter that holds the caller's flag, if it has one.
  Statements function(Statements body, const Type &result, Variable *active) {
    foldIntoElse(body);
    const List head = collectives_.throughLast(body), tail = List(body).drop_front(head.size());
    const List plain = head.take_until(
        [&](const Statement &each) { return active || uniformity_.divergentJumps(each).returns; });
    Statements out = sequence(plain);
    if (List rest = head.drop_front(plain.size()); !rest.empty()) {
      scopes_.enter(Scopes::Kind::Function, active ? active : &declareActive(rest, out));
      flaggedRest(rest, tail, result, out);
    }
    llvm::append_range(out, tail);
    return out;
  }

private:
  Flag flag() const { return scopes_.flag(); }

  /// After a branch that returns, the rest is its `else`, whose collectives may meet the branch's.
  void foldIntoElse(Statements &body) const {
    for (size_t index = body.size(); index-- > 0;) {
      Statement &each = body[index];
      const List rest = List(body).drop_front(index + 1);
      if (each.kind == If && each.otherwise.empty() && collectives_.occurIn(each.body) &&
          each.body.back().kind == Return && collectives_.occurIn(rest) &&
          uniformity_.diverges(each)) {
        each.otherwise = rest.vec();
        body.resize(index + 1);
      }
    }
  }

  Variable &declareFlag(llvm::StringRef name, Expression value, Statements &out) {
    Variable &variable = locals_.addConstant(name, boolType());
    out.push_back(makeDeclare(variable, std::move(value)));
    return variable;
  }

  /// A leading `if (...) return;` becomes its value.
  Variable &declareActive(List &rest, Statements &out) {
    const Statement &first = rest.front();
    if (first.kind != If || first.body.size() != 1 || first.body[0].kind != Return ||
        first.body[0].value || !first.otherwise.empty() || collectives_.occurIn(first))
      return declareFlag("active", makeBool(true), out);
    Variable &active = declareFlag("active", negated(*first.value), out);
    keepComments(first.body[0].comments, out, out.size() - 1);
    keepComments(first.comments, out, out.size() - 1);
    rest = rest.drop_front();
    return active;
  }

  /// Up to the last collective, after which the inactive work-items may really return.
  void flaggedRest(List rest, List tail, const Type &type, Statements &out) {
    const Statement &last = rest.back();
    const bool hasValue = type.kind != Type::Kind::Void;
    if (hasValue && last.kind == Return && !jumpsOutOf(rest.drop_back()).returns) {
      sequence(rest.drop_back(), out, /*isWhole=*/false);
      const size_t first = out.size();
      Expression value = hoister_.forAll(*last.value, flag(), out);
      out.push_back(makeStatement(Return, std::move(value)));
      keepComments(last.comments, out, first);
      return;
    }

    Statement exit = makeStatement(Return);
    const bool returnsEarly = hasValue && jumpsOutOf(rest).returns;
    if (returnsEarly) {
      const Variable &result = locals_.add("result", type);
      out.push_back(makeDeclare(result, makeZero(type)));
      scopes_.setResult(result);
      exit.value = makeVariable(result);
    } else if (hasValue) {
      exit.value = makeZero(type);
    }
    Statements statements = rest.vec();
    if (returnsEarly && last.kind == Return) {
      statements.back().kind = Evaluate;
      statements.back().value = makeAssign(*exit.value, *last.value);
    }
    sequence(statements, out);

    const bool isTailHarmless = !returnsEarly && llvm::all_of(tail, [&](const Statement &each) {
      return each.body.empty() && each.kind != If && !isLoop(each) &&
             (!each.value || harmless_.expression(*each.value));
    });
    if (hasValue && !jumpsOutOf(tail).returns)
      out.push_back(std::move(exit));
    else if (!isTailHarmless)
      out.push_back(makeIf(makeNot(makeVariable(*flag())), {std::move(exit)}));
  }

  /// What follows the last collective of a whole scope can be guarded with its declarations.
  void sequence(List statements, Statements &out, bool isWhole = true) {
    const size_t open = isWhole ? collectives_.throughLast(statements).size() : statements.size();
    size_t done = 0;
    for (const auto &[index, each] : llvm::enumerate(statements.take_front(open))) {
      if (!collectives_.occurIn(each) && (each.kind != Declare || !flag()))
        continue;
      scopes_.appendGuarded(statements.slice(done, index - done), out);
      done = index + 1;
      const size_t first = out.size();
      statement(each, out);
      keepComments(each.comments, out, first);
    }
    scopes_.appendGuarded(statements.drop_front(done), out);
  }

  Statements sequence(List statements) {
    Statements out;
    sequence(statements, out);
    return out;
  }

  Statements sequenceIn(Scopes::Kind kind, Variable *flag, List statements) {
    scopes_.enter(kind, flag);
    Statements out = sequence(statements);
    scopes_.leave();
    return out;
  }

  /// Appends what had a scope of its own, and keeps one only if a name needs it.
  void flatten(Statements inner, Statements &out) const {
    if (llvm::all_of(inner, [&](const Statement &each) {
          return !each.variable || locals_.hasUniqueName(*each.variable);
        }))
      llvm::append_range(out, std::move(inner));
    else
      out.push_back({.kind = Block, .body = std::move(inner)});
  }

  /// Leaves its comments to the caller.
  void statement(Statement each, Statements &out) {
    each.comments = {};
    if (each.kind == Evaluate) {
      hoister_.evaluate(std::move(*each.value), flag(), out);
    } else if (isLoop(each)) {
      loop(std::move(each), out);
    } else if (each.kind == Switch && (flag() || uniformity_.diverges(each))) {
      divergentSwitch(each, out);
    } else if ((each.kind == If || each.kind == Return) && flag() &&
               !collectives_.occurIn(each.body) && !collectives_.occurIn(each.otherwise)) {
      each.value = hoister_.hoist(std::move(*each.value), flag(), out);
      scopes_.appendGuarded(each, out);
    } else if (each.kind == If &&
               (uniformity_.diverges(each) || (flag() && !harmless_.expression(*each.value)))) {
      divergentIf(each, out);
    } else {
      if (each.value)
        each.value = hoister_.forAll(std::move(*each.value), flag(), out);
      each.body = each.kind == Switch ? uniformCases(each.body) : sequence(each.body);
      each.otherwise = sequence(each.otherwise);
      out.push_back(std::move(each));
    }
  }

  void divergentIf(const Statement &choice, Statements &out) {
    const llvm::StringRef name = flag() ? "inBranch" : "active";
    Variable &taken = declareFlag(name, hoister_.condition(*choice.value, flag(), out), out);
    Variable *notTaken = nullptr;
    if (!choice.otherwise.empty())
      notTaken = &declareFlag("inElse", both(flag(), makeNot(makeVariable(taken))), out);
    Branch first{&taken, sequenceIn(Scopes::Kind::Branch, &taken, choice.body)};
    Branch second{notTaken, sequenceIn(Scopes::Kind::Branch, notTaken, choice.otherwise)};

    if (collectives_.occurIn(choice.body) && collectives_.occurIn(choice.otherwise)) {
      if (auto merged = interleave(first, second, collectives_, locals_)) {
        llvm::append_range(out, std::move(*merged));
        return;
      }
      llvm::append_range(out, assertNoMeeting(first, second, choice.value->place, locals_, notes_));
    }
    flatten(std::move(first.statements), out);
    flatten(std::move(second.statements), out);
  }

  /// In C, a declaration cannot follow a label.
  Statements uniformCases(List body) {
    Statements out = sequenceIn(Scopes::Kind::Breakable, nullptr, body);
    for (auto label = out.begin(); label != out.end(); ++label) {
      const auto next = std::next(label);
      if (label->kind != Case || next == out.end() || next->kind != Declare)
        continue;
      const auto end = std::ranges::find(next, out.end(), Case, &Statement::kind);
      *next = {.kind = Block, .body = {next, end}};
      out.erase(std::next(next), end);
    }
    return out;
  }

  static Expression selects(const Statement &label, List body, const Variable &selector) {
    const auto compare = [&](const char *symbol, const Statement &with) {
      return makeBinary(symbol, makeVariable(selector), makeCast(*with.value, selector.type));
    };
    if (label.value)
      return compare("==", label);
    std::optional<Expression> none;
    for (const Statement &other : body)
      if (other.kind == Case && other.value)
        none = none ? makeBinary("&&", *none, compare("!=", other)) : compare("!=", other);
    return none.value_or(makeBool(true));
  }

  void divergentSwitch(const Statement &choice, Statements &out) {
    const Flag outer = flag();
    const Variable &selector = locals_.addConstant("selector", choice.value->type);
    Expression value = hoister_.forAll(*choice.value, outer, out);
    out.push_back(makeDeclare(selector, std::move(value)));
    Variable &inCase = locals_.add("inCase", boolType());
    out.push_back(makeDeclare(inCase, makeBool(false)));

    const auto isLabel = [](const Statement &each) { return each.kind == Case; };
    Statements cases;
    for (List rest = List(choice.body).drop_until(isLabel); !rest.empty();) {
      Expression enters = both(outer, selects(rest.front(), choice.body, selector));
      cases.push_back(makeEvaluate(makeAssign(
          makeVariable(inCase), makeBinary("||", makeVariable(inCase), std::move(enters)))));
      cases.back().comments = rest.front().comments;
      const List run = rest.drop_front().take_until(isLabel);
      llvm::append_range(cases, sequenceIn(Scopes::Kind::Breakable, &inCase, run));
      rest = rest.drop_front(run.size() + 1);
    }
    flatten(std::move(cases), out);
  }

  Statements iteration(List body, bool needsFlag) {
    Statements out;
    Variable *going = nullptr;
    if (needsFlag)
      going = &declareFlag("inIteration", flag() ? makeVariable(*flag()) : makeBool(true), out);
    llvm::append_range(out, sequenceIn(Scopes::Kind::Iteration, going, body));
    return out;
  }

  void loop(Statement each, Statements &out) {
    const Jumps jumps = jumpsOutOf(each.body);
    if (uniformity_.diverges(each) ||
        (flag() && (jumps.breaks || jumps.returns || !harmless_.head(each)))) {
      divergentLoop(each, out);
      return;
    }
    const List head = collectives_.throughLast(each.body);
    scopes_.enter(Scopes::Kind::Breakable, nullptr);
    each.body = iteration(each.body, flag() ? jumpsOutOf(head).continues
                                            : uniformity_.divergentJumps(head).continues);
    scopes_.leave();
    out.push_back(std::move(each));
  }

  /// It goes on while any work-item does.
  void divergentLoop(const Statement &each, Statements &out) {
    Statements all;
    sequence(each.start, all, /*isWhole=*/false);
    Expression enters = flag() ? makeVariable(*flag()) : makeBool(true);
    if (each.value && each.kind != DoWhile && !isAlwaysTrue(*each.value))
      enters = hoister_.condition(*each.value, flag(), all);
    Variable &looping = locals_.add("looping", boolType());
    all.push_back(makeDeclare(looping, std::move(enters)));

    Statement rounds = makeStatement(While, makeGroupAny(makeVariable(looping)));
    rounds.place = each.place;
    scopes_.enter(Scopes::Kind::Breakable, &looping);
    flatten(iteration(each.body, jumpsOutOf(each.body).continues), rounds.body);
    scopes_.leave();
    if (each.step)
      hoister_.evaluate(*each.step, &looping, rounds.body);
    if (each.value && !isAlwaysTrue(*each.value)) {
      Expression goesOn = hoister_.condition(*each.value, &looping, rounds.body);
      rounds.body.push_back(makeEvaluate(makeAssign(makeVariable(looping), std::move(goesOn))));
    }
    all.push_back(std::move(rounds));
    flatten(std::move(all), out);
  }

  static bool isAlwaysTrue(const Expression &condition) {
    if (condition.kind == Expression::Kind::Cast)
      return isAlwaysTrue(condition.operands[0]);
    return condition.kind == Expression::Kind::Literal && condition.integer == 1;
  }

  const Uniformity &uniformity_;
  const FunctionsWith &collectives_;
  const Harmless &harmless_;
  Locals &locals_;
  Hoister hoister_;
  Scopes scopes_;
  std::vector<Note> &notes_;
};

/// Callers that all work-items run pass `true`.
void completeCalls(Function &function) {
  forEachExpression(function.body, [](Expression &call) {
    if (call.function && call.operands.size() < call.function->parameters.size())
      call.operands.push_back(makeBool(true));
  });
}

} // namespace

// Guarding an assignment makes its variable vary, and so may call for more guards. Each round
// starts again from the source, with what the rounds before it found.
void predicateCollectives(const Module &module, Lowered &lowered) {
  const std::deque<Function> sources = lowered.functions;
  Uniformity uniformity(lowered.functions);
  uniformity.update();
  std::set<const Function *> flagged;
  std::map<const Function *, Variable *> activeParameters;
  std::vector<Note> notes;
  do {
    notes.clear();
    for (const auto &[function, source] : llvm::zip(lowered.functions, sources)) {
      function.body = source.body;
      if (flagged.contains(&function) && !activeParameters.contains(&function)) {
        Variable &active = Locals(module, function, lowered.locals).add("active", boolType());
        function.parameters.push_back(activeParameters[&function] = &active);
      }
    }
    const Harmless harmless(lowered.functions, uniformity);
    for (Function &function : lowered.functions) {
      if (!uniformity.collectives().contains(function))
        continue;
      Locals locals(module, function, lowered.locals);
      const auto active = activeParameters.find(&function);
      function.body = Predicator(uniformity, harmless, locals, flagged, notes)
                          .function(function.body, function.result,
                                    active == activeParameters.end() ? nullptr : active->second);
      completeCalls(function);
    }
  } while (uniformity.update() || flagged.size() != activeParameters.size());
  llvm::append_range(lowered.notes, notes);
}

} // namespace opencuda::migrate::opencl
