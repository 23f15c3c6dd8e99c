// A variable is drawn at random until the rules and the model accept it. Only freedom from races is
// built in: a variable is assigned where one thread has it to itself, and what the directives
// inside do with it follows from its use.
#include "tests/nesting/Choose.h"

#include "tests/nesting/Model.h"
#include "tests/nesting/Rules.h"
#include "tests/nesting/Text.h"

#include <algorithm>
#include <random>

namespace opencuda::nesting {
namespace {

using enum Leaf;
using enum Sharing;

/// The standard's distributions differ between libraries, but its engines do not.
class Random {
public:
  explicit Random(uint64_t seed) : engine_(seed) {}
  int between(int low, int high) { return low + static_cast<int>(engine_() % (high - low + 1)); }
  bool oneIn(int count) { return between(1, count) == 1; }
  template <typename Range> const auto &among(const Range &range) {
    return range[between(0, static_cast<int>(range.size()) - 1)];
  }
  template <typename Value> Value pick(std::initializer_list<Value> values) {
    return among(std::span(values));
  }

private:
  std::mt19937_64 engine_;
};

/// Most nestings are deep, and most programs' are not.
Nesting chooseNesting(Random &random) {
  static const std::vector<Nesting> all = allNestings();
  size_t mostDirectives = random.pick({1, 2, 2, 3, 3, 9});
  bool mayHaveGenericLoop = random.oneIn(2);
  for (;;) {
    const Nesting &nesting = random.among(all);
    bool hasGenericLoop = std::ranges::any_of(nesting, &Directive::hasGenericLoop);
    if (nesting.size() <= mostDirectives &&
        !(hasGenericLoop && (!mayHaveGenericLoop || has(nesting, Taskloop))))
      return nesting;
  }
}

/// No extent is a multiple of a warp, and some exceed a block.
void chooseOwnLoops(Random &random, Level &level) {
  const Directive &directive = level.directive;
  bool isWide = directive.hasAny({For, ParallelLoop});
  level.loops.push_back(
      {Loop::Construct, isWide ? random.pick({5, 37, 70, 151}) : random.between(2, 5)});
  if (random.oneIn(5)) {
    level.loops.push_back({Loop::Construct, 2});
    level.clauses += " collapse(2)";
  }
  if (directive.has(Distribute) && random.oneIn(5))
    level.clauses += random.pick({" dist_schedule(static)", " dist_schedule(static, 3)"});
  if (directive.has(For) && random.oneIn(3))
    level.clauses += concat(
        " schedule(", random.pick({"static", "static, 3", "dynamic", "dynamic, 5", "guided"}), ")");
}

void chooseLevels(Random &random, Region &region) {
  Nesting nesting = chooseNesting(random);
  int depth = static_cast<int>(nesting.size());
  region.firstOrphan = random.oneIn(3) ? random.between(1, depth) : depth;
  if (region.firstOrphan < depth && nesting[region.firstOrphan].has(Teams))
    ++region.firstOrphan;

  bool teamsRepeat = false;
  for (const Directive &directive : nesting) {
    Level level = {directive};
    if (directive.hasLoop())
      chooseOwnLoops(random, level);
    if (region.depth() == region.firstOrphan && directive.sharesOuterWork() &&
        directive.hasGenericLoop())
      level.clauses += directive.has(TeamsLoop) ? " bind(teams)" : " bind(parallel)";

    // Left to itself, a `teams` with no loop starts thousands of teams.
    if (directive.has(Teams) && (!directive.hasLoop() || random.oneIn(2)))
      level.clauses += concat(" num_teams(", random.between(1, 4), ")");
    if (directive.has(Teams) && random.oneIn(3))
      level.clauses += concat(" thread_limit(", random.pick({1, 32, 45, 64}), ")");
    teamsRepeat =
        (teamsRepeat || directive.has(Teams)) && !directive.hasAny({Distribute, TeamsLoop});
    // The teams' loop goes outside their `parallel`, or inside it as in a CUDA kernel.
    bool canWait = directive.has(Teams) && region.depth() + 1 < depth &&
                   nesting[region.depth() + 1].leaves == std::vector{Parallel} &&
                   !has(nesting, For) && !has(nesting, ParallelLoop);
    if (teamsRepeat && !has(nesting, Distribute) && !has(nesting, TeamsLoop) &&
        !(canWait && random.oneIn(2))) {
      level.loops.push_back({Loop::TeamNumber, random.between(2, 5)});
      teamsRepeat = false;
    }

    // Clang refuses the clause on `target teams distribute simd`.
    if (directive.hasAny({Teams, Parallel}) && random.oneIn(10) &&
        directive.leaves != std::vector{Target, Teams, Distribute, Simd})
      level.clauses += " default(shared)";

    bool threadsRepeat = directive.leaves.back() == Parallel;
    bool isByNumber = threadsRepeat && !has(nesting, For) && !has(nesting, ParallelLoop);
    // A `loop` region may not ask for a thread's number.
    if (isByNumber && has(nesting, TeamsLoop))
      level.clauses += " num_threads(1)";
    else if (directive.has(Parallel) && random.oneIn(3))
      level.clauses += concat(" num_threads(", random.pick({1, 7, 32, 33, 96}), ")");
    if (isByNumber && !has(nesting, TeamsLoop))
      level.loops.push_back({Loop::ThreadNumber, random.pick({5, 37, 151})});
    level.isRedundant = teamsRepeat || (threadsRepeat && !isByNumber);
    region.levels.push_back(level);
  }
}

class VariableChooser {
public:
  VariableChooser(Random &random, const Region &region) : random_(random), region_(region) {}

  /// Nothing if this draw is not valid.
  std::optional<Variable> draw(Use use, Home home) {
    variable_ = {};
    variable_.slot = static_cast<int>(region_.variables.size());
    variable_.use = use;
    variable_.home = home;
    variable_.salt = random_.between(0, 999);
    variable_.sharing.assign(region_.depth(), Implicit);
    if (random_.oneIn(4))
      variable_.wrapper = random_.pick({Variable::InnerLambda, Variable::Task});
    variable_.isBroadcast = random_.oneIn(2);
    chooseShape();
    if (!chooseOwner() || !chooseInnerSharing())
      return std::nullopt;
    if (home != Home::Region)
      chooseMapping();
    if (!isValid(region_, variable_) || !predict(region_, variable_, Memory::Separate))
      return std::nullopt;
    return variable_;
  }

private:
  const Directive &directiveAt(int level) const { return region_.levels[level].directive; }

  void chooseShape() {
    Variable &v = variable_;
    v.type = &random_.among(allTypes());
    if (region_.language == Language::Cxx && random_.oneIn(8))
      v.type = &allTypes().back();
    v.isConstant = random_.oneIn(3);
    v.rank = random_.pick({0, 0, 0, 1, 1, 2});
    if (v.rank == 0)
      return;
    v.usedRows = v.rows = v.rank == 1 ? random_.pick({1, 2, 3, 5, 7}) : random_.between(2, 3);
    v.columns = v.rank == 1 ? 1 : random_.between(2, 3);
    v.hasVariableLength = random_.oneIn(3);
    v.isPointer = v.home == Home::Parameter || random_.oneIn(4);
    if (!v.isPointer && random_.oneIn(2))
      return;
    v.spelling = random_.pick({Variable::ConstantSection, Variable::VariableSection});
    if (random_.oneIn(2)) {
      v.firstRow = random_.between(0, v.rows - 1);
      v.usedRows = random_.between(1, v.rows - v.firstRow);
    }
  }

  /// Nothing may stand between `target` and `teams`.
  bool takesStatements(int level) const {
    return level + 1 == region_.depth() || !directiveAt(level + 1).has(Teams);
  }

  /// In a task, what has no clause may be a copy.
  Sharing sharedAt(int level) {
    const Directive &directive = directiveAt(level);
    return directive.has(Taskloop) || (directive.hasAny({Teams, Parallel}) && random_.oneIn(3))
               ? Shared
               : Implicit;
  }

  Sharing readOnlyAt(int level) {
    if (variable_.type->family == Family::Object && random_.oneIn(6))
      return Private;
    return random_.oneIn(3) ? Firstprivate : sharedAt(level);
  }

  /// Also gives each thread that reaches the owner a copy of its own.
  bool chooseOwner() {
    Variable &v = variable_;
    if (v.home != Home::Region && !random_.oneIn(3))
      return true;
    v.owner = random_.between(0, region_.depth() - 1);
    if (v.home == Home::Region)
      v.declaredAt = random_.oneIn(2) ? v.owner : random_.between(0, v.owner);
    if (!takesStatements(v.owner) || (v.home == Home::Region && !takesStatements(v.declaredAt)))
      return false;
    if (v.use != Use::Read &&
        (region_.levels[v.owner].isRedundant || v.owner + 1 == region_.depth()))
      return false;

    int lastConcurrent = v.owner;
    while (lastConcurrent > v.declaredAt && !directiveAt(lastConcurrent).isConcurrent())
      --lastConcurrent;
    int copier = random_.between(lastConcurrent, v.owner);
    if (copier == v.declaredAt)
      return true;
    for (int level = v.declaredAt + 1; level < copier; ++level)
      v.sharing[level] = v.home == Home::Region ? sharedAt(level) : readOnlyAt(level);
    // Lanes share a firstprivate copy.
    bool hasLanes = directiveAt(copier).has(Simd) || directiveAt(copier).hasGenericLoop();
    v.sharing[copier] = hasLanes || random_.oneIn(2) ? Private : Firstprivate;
    return !region_.isPointerAt(v, copier);
  }

  bool chooseReductions() {
    Variable &v = variable_;
    v.reducer = random_.oneIn(3) ? &allOperators().front() : &random_.among(allOperators());
    v.isAtomic = v.reducer == &allOperators().front() && random_.oneIn(3);
    int end = v.isAtomic ? random_.between(v.owner + 1, region_.depth()) : region_.depth();
    for (int level = v.owner + 1; level < end; ++level) {
      if (!directiveAt(level).isConcurrent())
        continue;
      // Of a `teams` or `parallel` and the separate loop that binds to it, only one has the clause.
      if (level + 1 < end && !directiveAt(level).hasLoop()) {
        const Directive &next = directiveAt(level + 1);
        if (next.sharesOuterWork() && !next.has(Distribute) &&
            (next.isConcurrent() || random_.oneIn(2)))
          ++level;
      }
      v.sharing[level] = Reduction;
    }
    bool canBeAtomic = region_.levels.back().directive.leaves.back() != Teams &&
                       v.type->isScalar() && v.type->name != std::string_view("Int128") &&
                       std::ranges::none_of(region_.levels, [](const Level &level) {
                         return level.directive.hasGenericLoop();
                       });
    return v.type->family <= v.reducer->lastFamily && (!v.isAtomic || canBeAtomic);
  }

  /// Every loop inside the owner must hand on the value of its last iteration.
  bool chooseLastValues() {
    Variable &v = variable_;
    int loops = 0;
    for (int level = v.owner + 1; level < region_.depth(); ++level) {
      const Level &inner = region_.levels[level];
      if (inner.loops.empty())
        continue;
      if (inner.loops.back().sharedBy != Loop::Construct || inner.directive.hasGenericLoop())
        return false;
      ++loops;
      v.sharing[level] = v.use == Use::Advance           ? Linear
                         : v.use == Use::AssignSometimes ? Conditional
                         : random_.oneIn(4)              ? FirstAndLastprivate
                                                         : Lastprivate;
    }
    return v.use == Use::Assign ? loops > 0 : loops == 1;
  }

  bool chooseInnerSharing() {
    Use use = variable_.use;
    for (int level = variable_.owner + 1; level < region_.depth(); ++level)
      variable_.sharing[level] = use == Use::Read ? readOnlyAt(level) : sharedAt(level);
    if (use == Use::Reduce)
      return chooseReductions();
    return use < Use::Assign || chooseLastValues();
  }

  Map chooseMap() {
    // An object that is only allocated was never constructed.
    return {.to = !random_.oneIn(4) || variable_.type->family == Family::Object,
            .from = !variable_.isConstant && !random_.oneIn(4)};
  }

  Motion chooseMotion() {
    if (!variable_.isPresent() || variable_.isConstant || random_.oneIn(2))
      return Motion::None;
    return variable_.rank > 0 && random_.oneIn(3) ? Motion::Strided : Motion::Section;
  }

  void chooseMapping() {
    Variable &v = variable_;
    if (v.home != Home::DeclareTarget && random_.oneIn(3)) {
      v.enclosure = random_.pick({Enclosure::TargetData, Enclosure::EnterAndExit});
      v.enclosingMap = chooseMap();
      v.enclosingMap.modifier = random_.pick({"", "", "close, "});
      v.isDeviceAddress = random_.oneIn(4);
    }
    v.updateTo = chooseMotion();
    v.updateFrom = chooseMotion();
    if (v.isDeviceAddress || random_.oneIn(2))
      return;
    v.map = chooseMap();
    v.map->always = random_.oneIn(v.isPresent() ? 2 : 8) && !v.isConstant;
    if (random_.oneIn(5))
      v.map->modifier = v.enclosure == Enclosure::None ? "close, " : "present, ";
  }

  Random &random_;
  const Region &region_;
  Variable variable_;
};

/// Keeps the use and the home for a while, or those with the fewest restrictions would crowd out
/// the others.
Variable chooseVariable(Random &random, const Region &region) {
  using enum Home;
  using enum Use;
  for (;;) {
    Use use = random.pick({Read, Read, Read, Update, Update, Reduce, Reduce, Reduce, Assign, Assign,
                           AssignSometimes, Advance});
    Home home = random.pick({Local, Local, Local, Static, Global, DeclareTarget, DeclareTargetLink,
                             Parameter, Reference, ReferenceParameter, Field, Region, Region});
    if (region.isMemberFunction && random.oneIn(2))
      home = Member;
    for (int attempt = 0; attempt < 20; ++attempt)
      if (std::optional<Variable> variable = VariableChooser(random, region).draw(use, home))
        return *variable;
  }
}

} // namespace

Region chooseRegion(unsigned number, Language language) {
  Random random(uint64_t{number} * 2 + (language == Language::Cxx));
  Region region;
  region.number = number;
  region.language = language;
  chooseLevels(random, region);
  if (language == Language::Cxx) {
    region.isTemplate = random.oneIn(2);
    region.isMemberFunction = random.oneIn(3);
    if (random.oneIn(3))
      region.lambda = random.pick({Lambda::ByReference, Lambda::ByCopy, Lambda::Generic});
  }
  if (random.oneIn(5))
    region.defaultmap = static_cast<Defaultmap>(random.between(1, 3));
  region.isDeferred = random.oneIn(12);
  for (int count = random.between(2, 4); count > 0; --count)
    region.variables.push_back(chooseVariable(random, region));
  region.hasScan = canScan(region) && random.oneIn(2);
  return region;
}

} // namespace opencuda::nesting
