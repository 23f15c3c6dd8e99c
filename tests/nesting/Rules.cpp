#include "tests/nesting/Rules.h"

#include <algorithm>

namespace opencuda::nesting {
namespace {

using enum Leaf;
using enum Sharing;

bool isOneOf(Home home, std::initializer_list<Home> homes) {
  return std::ranges::find(homes, home) != homes.end();
}

bool isDeclarable(const Region &region, const Variable &variable) {
  using enum Home;
  Home home = variable.home;
  bool isCxx = region.language == Language::Cxx;
  if (!isCxx &&
      (variable.type->family == Family::Object || isOneOf(home, {Reference, ReferenceParameter})))
    return false;
  if (home == Member && !region.isMemberFunction)
    return false;
  if (variable.isPointer && isOneOf(home, {DeclareTarget, DeclareTargetLink}))
    return false;
  if (variable.isConstant &&
      (variable.use != Use::Read || variable.owner != host || variable.isPointer ||
       variable.hasVariableLength || isOneOf(home, {Member, Field, DeclareTargetLink})))
    return false;
  if (!variable.hasVariableLength)
    return true;
  // C++ has these as an extension, which stops at parameters and captures.
  if (isCxx && (region.lambda != Lambda::None || variable.wrapper == Variable::InnerLambda ||
                (variable.rank == 2 && (variable.isPointer || region.passes(variable)))))
    return false;
  return isOneOf(home, {Local, Parameter, Region});
}

/// What a lambda does not capture, it reaches as a function would: never as a construct's copy.
bool isReachableFromLambda(const Variable &variable) {
  using enum Home;
  if (variable.home == Member)
    return std::ranges::max(variable.sharing) <= Shared;
  return !isOneOf(variable.home, {Static, Global, DeclareTarget, DeclareTargetLink});
}

bool hasGenericLoop(const Region &region) {
  return std::ranges::any_of(region.levels, &Directive::hasGenericLoop, &Level::directive);
}

bool isValidWrapper(const Region &region, const Variable &variable) {
  if (variable.wrapper == Variable::InnerLambda)
    return region.language == Language::Cxx && isReachableFromLambda(variable);
  const Directive &innermost = region.levels.back().directive;
  return variable.wrapper == Variable::Nothing ||
         (!hasGenericLoop(region) && !innermost.has(Simd) &&
          innermost.hasAny({For, Parallel, Taskloop}) && variable.home != Home::Field);
}

bool isValidBroadcast(const Region &region, const Variable &variable) {
  if (!variable.isBroadcast)
    return true;
  if (variable.owner == host || region.isPointerAt(variable, variable.owner))
    return false;
  const Level &level = region.levels[variable.owner];
  return level.directive.leaves.back() == Parallel && level.loops.empty() && level.isRedundant &&
         variable.usedRows == variable.rows;
}

bool accepts(const Directive &directive, Sharing sharing) {
  switch (sharing) {
  case Implicit:
  case Private:
    return true;
  case Shared:
    return directive.hasAny({Teams, Parallel, Taskloop});
  case Firstprivate:
    return directive.hasAny({Target, Teams, Distribute, Parallel, For, Taskloop});
  case Lastprivate:
    return directive.hasAny({Distribute, For, Simd, Taskloop});
  case FirstAndLastprivate:
    return directive.hasAny({For, Taskloop}) && !directive.has(Distribute);
  case Conditional:
  case Linear:
    return directive.hasAny({For, Simd}) && !directive.has(Distribute);
  case Reduction:
    return directive.isConcurrent() || directive.has(For);
  }
}

/// A construct that shares out a loop can copy from or to only a variable that its threads share.
bool hasSharedOriginal(const Region &region, const Variable &variable, int level) {
  const Directive &directive = region.levels[level].directive;
  Sharing sharing = variable.sharing[level];
  if (!directive.sharesOuterWork() || sharing <= Private ||
      (sharing == Reduction && directive.has(Distribute)))
    return true;
  if (sharing == Firstprivate && region.isPointerAt(variable, level))
    return false;
  Leaf outer = region.levels[level - 1].directive.leaves.back();
  return outer == (directive.hasAny({Distribute, TeamsLoop}) ? Teams : Parallel) &&
         variable.sharing[level - 1] <= Shared && variable.declaredAt < level - 1;
}

bool isValidSharing(const Region &region, const Variable &variable, int level) {
  Sharing sharing = variable.sharing[level];
  if (!accepts(region.levels[level].directive, sharing) ||
      !hasSharedOriginal(region, variable, level))
    return false;
  if (sharing <= Shared)
    return true;
  if (variable.home == Home::Field && level < region.firstOrphan)
    return false;
  if (sharing == Reduction)
    return true;
  if (region.isPointerAt(variable, level))
    return sharing == Firstprivate;
  if (variable.usedRows < variable.rows || (variable.isConstant && sharing != Firstprivate))
    return false;
  if (sharing == Conditional || sharing == Linear)
    return variable.rank == 0 &&
           variable.type->family <= (sharing == Linear ? Family::Integer : Family::Real);
  return true;
}

/// Valid OpenMP for which OpenCUDA has a compile error.
bool isRefused(const Region &region, const Variable &variable, int level) {
  const Directive &directive = region.levels[level].directive;
  Sharing sharing = variable.sharing[level];
  bool isMember = variable.home == Home::Member && level < region.firstOrphan;
  if (sharing <= Shared)
    return false;
  if (isMember && variable.isDeviceAddress && level == 0)
    return true;
  if (sharing == Reduction)
    return directive.leaves.front() == TeamsLoop && (isMember || level == region.firstOrphan);
  return (sharing == Firstprivate || sharing == FirstAndLastprivate) && directive.has(Taskloop) &&
         variable.hasVariableLength;
}

/// The members of one object are mapped together, so they must agree on how.
bool agreesWithMembers(const Region &region, const Variable &variable) {
  return variable.home != Home::Member ||
         std::ranges::all_of(region.variables, [&](const Variable &other) {
           return other.home != Home::Member || (!other.isPresent() && !variable.isPresent() &&
                                                 other.map.has_value() == variable.map.has_value());
         });
}

bool isValidMapping(const Region &region, const Variable &variable) {
  Sharing sharing = variable.sharing[0];
  bool isPrivate = sharing == Private || sharing == Firstprivate;
  bool isPart = variable.home == Home::Member || variable.home == Home::Field;
  bool isDeclared = isOneOf(variable.home, {Home::DeclareTarget, Home::DeclareTargetLink});
  if (variable.isDeviceAddress)
    return variable.isPresent() && sharing <= Shared && variable.firstRow == 0 &&
           variable.home != Home::Field && !isDeclared &&
           (variable.isPointer || variable.usedRows == variable.rows);
  // The versions of OpenMP differ on whether a map clause overrides the tofrom that is implied.
  if (variable.map)
    return !isPrivate && (sharing < Lastprivate || (variable.map->to && variable.map->from));
  // These would be mapped with more than what is present, or not at all.
  if (variable.isPointer)
    return !isPart && !isPrivate &&
           (sharing == Reduction || (variable.isPresent() && variable.firstRow == 0));
  if (variable.enclosure != Enclosure::None && (isPart || variable.usedRows < variable.rows))
    return false;
  // OpenMP does not say clearly which copy these start from.
  return !((isDeclared && isPrivate) ||
           ((isDeclared || isPart) && region.defaultmap > Defaultmap::ScalarsToFrom));
}

} // namespace

bool isValid(const Region &region, const Variable &variable) {
  for (int level = 0; level < region.depth(); ++level)
    if (!isValidSharing(region, variable, level) || isRefused(region, variable, level))
      return false;
  return isValidWrapper(region, variable) && isValidBroadcast(region, variable) &&
         isDeclarable(region, variable) && agreesWithMembers(region, variable) &&
         (variable.home == Home::Region || isValidMapping(region, variable));
}

bool canScan(const Region &region) {
  // Clang refuses a scan in collapsed loops; the other limits are OpenMP's.
  const Level &level = region.levels.back();
  if (!level.directive.hasAny({For, Simd}) || level.directive.hasAny({Target, Distribute}) ||
      level.clauses.find("schedule") != std::string::npos || level.loops.size() > 1)
    return false;
  bool hasItem = false;
  for (const Variable &variable : region.variables) {
    bool isItem = variable.sharing.back() == Reduction;
    hasItem |= isItem;
    // The prefixes of a team's or a thread's partial result depend on the schedule.
    if (isItem && (std::ranges::count(variable.sharing, Reduction) > 1 || variable.isAtomic ||
                   variable.wrapper != Variable::Nothing))
      return false;
    if (variable.owner + 1 == region.depth() || variable.sharing.back() == Conditional ||
        variable.sharing.back() == Linear)
      return false;
  }
  return hasItem;
}

} // namespace opencuda::nesting
