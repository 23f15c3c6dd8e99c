// CG013: threads or teams update one scalar, and nothing keeps them apart.
#include "driver/lint/model/Flow.h"
#include "driver/lint/rules/Checks.h"

#include <algorithm>

namespace opencuda::lint {
namespace {

using enum Node::Kind;
using llvm::StringRef;

/// One thread of a team at a time runs these.
constexpr StringRef serialConstructs[] = {"critical", "single",  "master",
                                          "masked",   "ordered", "sections"};
constexpr StringRef locks[] = {"omp_set_lock",
                               "omp_set_nest_lock",
                               "omp_test_lock",
                               "pthread_mutex_lock",
                               "std::mutex::lock",
                               "std::lock_guard::lock_guard",
                               "std::unique_lock::unique_lock",
                               "std::scoped_lock::scoped_lock"};

/// Whether it is the same memory in every thread that shares its variable.
bool isFixed(const Node &place) {
  if (place.is(Index) && !place[1].is(Constant))
    return false;
  return place.is(Ref) ||
         ((place.is(Member) || place.is(Index) || place.is(Deref)) && isFixed(place[0]));
}

bool mentions(const Node &node, const Steps &path) {
  return findIn(node,
                [&](const Node &part) { return isScalar(part.shape) && pathOf(part) == path; });
}

/// `x += y`, `x = f(x)`, or `if (y > x) x = y`.
bool isUpdate(const Node &assignment, const Steps &path) {
  if (assignment.text != "=" || mentions(assignment[1], path))
    return true;
  const std::vector<Guard> guards = enclosingGuards(assignment);
  const Node *test = guards.empty() ? nullptr : guards.front().condition;
  return test && test->parent->is(If) && test->is(Operator) &&
         (test->text.starts_with("<") || test->text.starts_with(">")) && mentions(*test, path);
}

bool lists(const Node &directive, const Steps &path, bool (*isWanted)(StringRef clause)) {
  for (const Clause &clause : directive.clauses)
    // What a target copies by default, its threads still share.
    if (isWanted(clause.name) && !(clause.implicit && directive.isDirective("target")))
      for (const Node *item : clause.items)
        if (const Steps named = pathOf(*item);
            !named.empty() && std::ranges::mismatch(named, path).in1 == named.end())
          return true;
  return false;
}

bool isPrivate(StringRef clause) { return clause.ends_with("private") || clause == "linear"; }
bool isCounter(StringRef clause) { return clause == "counter"; }
bool isReduction(StringRef clause) { return clause.ends_with("reduction"); }

bool isLimitedToOne(const Node &directive, StringRef clauseName) {
  return std::ranges::any_of(directive.clauses, [&](const Clause &clause) {
    return clause.name == clauseName && clause.items.size() == 1 && clause.items[0]->is(Constant) &&
           clause.items[0]->value == 1;
  });
}

/// A thread's or team's number, or the counter of a shared loop.
bool isIdentity(const Node &node) {
  if (node.calleeName() == "omp_get_thread_num" || node.calleeName() == "omp_get_team_num")
    return true;
  if (!node.is(Ref))
    return false;
  for (const Node *outer = node.parent; outer; outer = outer->parent)
    if (lists(*outer, {node.variable}, isCounter))
      return true;
  return std::ranges::any_of(writesReaching(node, {}).writes, [](const Write &write) {
    return write.value && write.value->is(Call) && isIdentity(*write.value);
  });
}

bool isForOneThread(const Node &update) {
  return std::ranges::any_of(enclosingGuards(update), [](const Guard &guard) {
    return guard.needs == true && findIn(*guard.condition, [](const Node &test) {
             const auto operandIsIdentity = [](const Node *operand) {
               return isIdentity(operand->text == "!!" ? (*operand)[0] : *operand);
             };
             return (test.text == "==" || test.text == "!") &&
                    std::ranges::any_of(test.children, operandIsIdentity);
           });
  });
}

bool isLocked(const Node &directive, const Node &update) {
  return findIn(directive, [&](const Node &call) {
    return call.order < update.order && std::ranges::count(locks, call.calleeName()) > 0;
  });
}

bool declares(const Node &directive, const Variable &variable) {
  return variable.storage == Variable::Storage::Local &&
         std::ranges::any_of(variable.uses, [&](const Node *use) {
           return use->is(Declare) && directive.contains(*use);
         });
}

/// The innermost directive whose threads or teams race on the update, or null.
const Node *findRace(const Node &update, const Steps &path) {
  // These hold for the next parallel or teams construct outwards.
  bool threadsAreSafe = false;
  bool teamsAreSafe = false;
  for (const Node *outer = update.parent; outer; outer = outer->parent) {
    if (!outer->is(Directive))
      continue;
    if (outer->isDirective("atomic") || declares(*outer, *path[0]) ||
        lists(*outer, path, isPrivate) || lists(*outer, path, isCounter))
      return nullptr;
    const bool reduces = lists(*outer, path, isReduction) && outer->text != "simd";
    const bool isParallel = outer->isDirective("parallel");
    threadsAreSafe |= reduces || std::ranges::any_of(serialConstructs, [&](StringRef word) {
                        return outer->isDirective(word) && !outer->isDirective("taskloop");
                      });
    teamsAreSafe = reduces && (outer->isDirective("teams") || outer->text == "loop") ? true
                   : isParallel                                                      ? false
                                                                                     : teamsAreSafe;
    if (isParallel && !std::exchange(threadsAreSafe, false) &&
        !isLimitedToOne(*outer, "num_threads") && !isLocked(*outer, update))
      return outer;
    if (outer->isDirective("teams") && !teamsAreSafe && !isLimitedToOne(*outer, "num_teams"))
      return outer;
    if (outer->isTargetRegion())
      return nullptr;
  }
  return nullptr;
}

std::string hintFor(const Node &update, const Node &directive, const Steps &path) {
  const std::string name = nameOf(path);
  const bool isTemporary = findIn(directive, [&](const Node &other) {
    return other.is(Assign) && other.order < update.order && pathOf(other[0]) == path &&
           !isUpdate(other, path);
  });
  if (isTemporary)
    return "add private(" + name + ") to the directive, or declare it inside";
  const StringRef sign = update.text.take_front();
  const StringRef operation = sign == "-"                         ? "+"
                              : StringRef("+*&|^").contains(sign) ? sign
                                                                  : "OPERATOR";
  return "add reduction(" + operation.str() + ": " + name + (path.back() ? "" : "[0:1]") +
         ") to the directive, or make the update atomic";
}

} // namespace

void checkReductions(const Subject &subject) {
  for (const Node *update : subject.program.nodesOf(Assign)) {
    const Node &target = (*update)[0];
    if (!isScalar(target.shape) || !isFixed(target) || update->function->isPattern)
      continue;
    const Steps path = pathOf(target);
    const Node *directive = findRace(*update, path);
    if (!directive || path[0]->space == Variable::Space::PerThread || !isUpdate(*update, path) ||
        isForOneThread(*update))
      continue;
    subject.reporter.report(
        Rule::MissingReduction, *update,
        llvm::Twine("the ") + (directive->isDirective("parallel") ? "threads" : "teams") + " of '" +
            directive->text + "' at " + subject.reporter.placeOf(*directive, *update) +
            " all update '" + nameOf(path) + "', which they share, with no reduction",
        hintFor(*update, *directive, path), directive);
  }
}

} // namespace opencuda::lint
