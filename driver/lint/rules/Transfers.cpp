// CG011 and CG012. Walks each function once, in order and into its callees, and keeps the device's
// data environment as the runtime would. Elements of an array are not told apart, and whatever
// cannot be followed is assumed to put things right.
#include "driver/lint/rules/Aliases.h"
#include "driver/lint/rules/Checks.h"

#include <algorithm>
#include <map>
#include <set>

namespace opencuda::lint {
namespace {

using enum Node::Kind;
using llvm::StringRef;

template <typename Map> auto findCovering(Map &map, const Place &place) {
  const auto found = std::find_if(map.rbegin(), map.rend(),
                                  [&](const auto &entry) { return covers(entry.first, place); });
  return found == map.rend() ? nullptr : &found->second;
}

class Simulation {
public:
  Simulation(Reporter &reporter, std::set<const Function *> &visited)
      : reporter_(reporter), visited_(visited) {}

  void run(const Function &function) {
    visited_.insert(&function);
    visit(*function.body);
    for (const EarlyRead &read : earlyReads_)
      reportEarly(read);
  }

private:
  struct Mapping {
    const Node *directive;
    StringRef type;
    unsigned count = 0;
    bool isUnwritten = false;
  };

  /// The device's copy is newer than the host's.
  struct Staleness {
    /// The calls that led to the write, then the write.
    std::vector<const Node *> trail;
    Mapping mapping;
  };

  struct EarlyRead {
    const Node *node;
    Place place;
    Mapping mapping;
  };

  void visit(const Node &node) {
    if (--budget_ < 0)
      return;
    if (node.is(Directive))
      return visitDirective(node);
    if (node.is(Assign))
      return visitAssignment(node);
    if (node.is(AddressOf) || node.is(Contents))
      return visitAddress(node[0]);
    if (node.is(Ref) || node.is(Member) || node.is(Index) || node.is(Deref)) {
      visitAddress(node);
      if (node.shape != Shape::Array)
        read(aliases_.placeOf(node), node);
      return;
    }
    for (const Node *child : node.children)
      visit(*child);
    if (node.is(Call) || node.is(Launch))
      visitCall(node);
    if (node.is(Declare)) {
      forget({node.variable});
      if (node.variable->shape == Shape::Pointer && !node.children.empty())
        point({node.variable}, node[0]);
    }
  }

  /// Visits what it takes to find an object, but not the object.
  void visitAddress(const Node &object) {
    if (object.is(Member))
      visitAddress(object[0]);
    else if (object.is(Index) || object.is(Deref))
      std::ranges::for_each(object.children, [&](const Node *child) { visit(*child); });
    else if (!object.is(Ref))
      visit(object);
  }

  void visitAssignment(const Node &assignment) {
    const Node &target = assignment[0];
    if (assignment.children.size() > 1)
      visit(assignment[1]);
    visitAddress(target);
    const Place place = aliases_.placeOf(target);
    if (assignment.text != "=")
      read(place, target);
    write(place, assignment);
    if (assignment.text != "=" || target.shape != Shape::Pointer || place.empty())
      return;
    // After buffers are swapped in a loop, one pass does not tell which is which.
    if (!region_ && commonLoop(assignment, assignment))
      forget(aliases_.pointeeOf(target));
    point(place, assignment[1]);
  }

  void point(Place pointer, const Node &address) {
    const Place pointee = aliases_.pointeeOf(address);
    aliases_.bind(pointer, pointee);
    pointer.push_back(nullptr);
    if (pointee.empty())
      forget(pointer);
  }

  void visitCall(const Node &call) {
    const Function *callee = call.callee;
    if (call.is(Call) && callee && callee->isOpen() && trail_.size() < deepestCall &&
        std::ranges::count(trail_, callee, &Node::callee) == 0)
      return enter(call);
    if (!callee || !callee->isLibrary)
      forgetGlobals();
    for (size_t i = 0; const Node *argument = call.argument(i); ++i) {
      const Place place = isAddress(argument->shape) ? aliases_.pointeeOf(*argument) : Place{};
      if (place.empty())
        continue;
      const bool onlyReads = callee && callee->isLibrary && !callee->name.starts_with("omp_") &&
                             i < callee->parameters.size() &&
                             callee->parameters[i]->pointsToConstant;
      if (onlyReads)
        read(place, *argument);
      else
        forget(place);
    }
  }

  void enter(const Node &call) {
    const Function &callee = *call.callee;
    Aliases inner = aliases_;
    for (size_t i = 0; i < callee.parameters.size() && call.argument(i); ++i) {
      const Variable *parameter = callee.parameters[i];
      const Place place = parameter->shape == Shape::Pointer  ? aliases_.pointeeOf(call[i])
                          : parameter->shape == Shape::Record ? aliases_.placeOf(call[i])
                                                              : Place{};
      // A constructor works on the variable that is being declared.
      const bool constructs = i == 0 && call[0].is(Other) && call.parent->is(Declare) &&
                              parameter->storage == Variable::Storage::This;
      inner.bind({parameter}, constructs ? Place{call.parent->variable} : place);
      if (place.empty())
        forget({parameter});
    }
    visited_.insert(&callee);
    const Aliases outer = std::exchange(aliases_, std::move(inner));
    trail_.push_back(&call);
    visit(*callee.body);
    trail_.pop_back();
    aliases_ = outer;
  }

  void visitDirective(const Node &directive) {
    const size_t outerPrivates = privates_.size();
    const bool isRegion = directive.isTargetRegion() && !region_;
    if (!directive.isDirective("exit"))
      forEachItem(directive, [&](const Clause &clause, const Place &place, const Node &item) {
        begin(directive, clause, place, item);
      });
    if (isRegion)
      region_ = &directive;
    for (const Node *body : directive.children)
      visit(*body);
    privates_.resize(outerPrivates);
    if (isRegion) {
      region_ = nullptr;
      copies_.clear();
    }
    if (!directive.isDirective("enter"))
      end(directive);
  }

  template <typename Action> void forEachItem(const Node &directive, const Action &action) {
    for (const Clause &clause : directive.clauses)
      for (const Node *item : clause.items)
        action(clause, aliases_.placeOf(*item), *item);
  }

  void begin(const Node &directive, const Clause &clause, const Place &place, const Node &item) {
    const StringRef name = clause.name;
    if (name == "map" && !place.empty()) {
      map(directive, clause, place);
    } else if (name == "map" || name == "to" || name == "from") {
      // Perhaps it is another name for something that is being followed.
      forget(findCovering(mappings_, place) ? place : Place{}, name != "to", name != "from");
    } else if (name == "firstprivate" && clause.implicit && directive.isTargetRegion()) {
      if (isScalar(item.shape))
        copies_.push_back(place);
    } else if (name.ends_with("private") || name == "counter" || name == "linear") {
      if (name == "lastprivate")
        write(place, item);
      privates_.push_back(place);
    } else if (name.contains("device_")) {
      privates_.push_back(item.shape == Shape::Pointer ? aliases_.pointeeOf(item) : place);
      forget(privates_.back());
    }
  }

  void map(const Node &directive, const Clause &clause, const Place &place) {
    const bool isOwn = place[0]->storage == Variable::Storage::Local &&
                       (place.size() == 1 || (place.size() == 2 && !place[1]));
    // map(alloc:) is also how a function says that its caller has mapped the data.
    const bool mayBePresent = clause.present || findCovering(mappings_, place) ||
                              place[0]->space == Variable::Space::DeclareTarget ||
                              (clause.mapType == "alloc" && !isOwn);
    const bool copiesIn = clause.mapType.starts_with("to");
    Mapping &mapping =
        mappings_.try_emplace(place, Mapping{&directive, clause.mapType, 0, !mayBePresent})
            .first->second;
    ++mapping.count;
    if (copiesIn && (clause.always || mapping.directive == &directive))
      mapping.isUnwritten = false;
  }

  void end(const Node &directive) {
    forEachItem(directive, [&](const Clause &clause, const Place &place, const Node &) {
      if (const auto found = mappings_.find(place);
          clause.name == "map" && found != mappings_.end())
        found->second.count -=
            clause.mapType == "delete" ? found->second.count : found->second.count > 0;
    });
    forEachItem(directive, [&](const Clause &clause, const Place &place, const Node &) {
      const Mapping *mapping = findCovering(mappings_, place);
      if (clause.mapType.ends_with("from") && (!mapping || mapping->count == 0 || clause.always))
        std::erase_if(stale_,
                      [&](const auto &entry) { return !mapping || covers(place, entry.first); });
    });
    std::erase_if(mappings_, [](const auto &entry) { return entry.second.count == 0; });
  }

  static bool isAmong(const std::vector<Place> &places, const Place &place) {
    return std::ranges::any_of(places, [&](const Place &whole) { return covers(whole, place); });
  }

  void read(const Place &place, const Node &node) {
    if (isAmong(privates_, place))
      return;
    if (!region_) {
      if (const Staleness *staleness = findCovering(stale_, place);
          staleness && follows(*staleness, node)) {
        reportStale(node, place, *staleness);
        forget(place, true, false);
      }
    } else if (const Mapping *mapping = findCovering(mappings_, place);
               mapping && mapping->isUnwritten && !isAmong(copies_, place)) {
      earlyReads_.push_back({&node, place, *mapping});
    }
  }

  void write(const Place &place, const Node &node) {
    if (isAmong(privates_, place))
      return;
    if (!region_)
      return forget(place, true, false);
    std::vector<const Node *> trail = trail_;
    trail.push_back(&node);
    if (isAmong(copies_, place)) {
      stale_[place] = {std::move(trail), {region_, "firstprivate"}};
    } else if (Mapping *mapping = findCovering(mappings_, place)) {
      mapping->isUnwritten = false;
      std::erase_if(earlyReads_, [&](const EarlyRead &read) {
        return read.place == place && mayRunFirst(node, *read.node);
      });
      stale_[place] = {std::move(trail), *mapping};
    } else if (place.empty() || std::ranges::count(place, nullptr) > 0) {
      forget({}, false, true);
    }
  }

  /// In a loop, a later write can come before a read that the first round skips.
  static bool mayRunFirst(const Node &write, const Node &read) {
    const Node *loop = commonLoop(read, write);
    const Node *branch = branchOf(read);
    return loop && branch && loop->contains(*branch->parent) && !branch->contains(write);
  }

  bool follows(const Staleness &staleness, const Node &read) const {
    std::vector<const Node *> trail = trail_;
    trail.push_back(&read);
    const auto [write, other] = std::ranges::mismatch(staleness.trail, trail);
    return write == staleness.trail.end() || other == trail.end() ||
           !areAlternatives(**write, **other);
  }

  /// Takes all that is at or behind a place to be up to date; the empty place is everything.
  void forget(const Place &place, bool onHost = true, bool onDevice = true) {
    if (onHost)
      std::erase_if(stale_, [&](const auto &entry) {
        return startsWith(entry.first, place) || covers(entry.first, place);
      });
    for (auto &[mapped, mapping] : mappings_)
      if (onDevice && (startsWith(mapped, place) || covers(mapped, place)))
        mapping.isUnwritten = false;
  }

  void forgetGlobals() {
    const auto isGlobal = [](const Place &place) {
      return place[0]->storage == Variable::Storage::Static;
    };
    std::erase_if(stale_, [&](const auto &entry) { return isGlobal(entry.first); });
    for (auto &[place, mapping] : mappings_)
      mapping.isUnwritten &= !isGlobal(place);
  }

  static std::string nameAt(const Node &node, const Place &place) {
    const Steps path = pathOf(node);
    return nameOf(path.empty() ? place : path);
  }

  std::string describe(const Mapping &mapping, const Node &from) const {
    const std::string where = " at " + reporter_.placeOf(*mapping.directive, from);
    return mapping.type == "firstprivate" ? "the region" + where + " works on a copy of it"
                                          : "it is map(" + mapping.type.str() + ":)" + where;
  }

  void reportStale(const Node &read, const Place &place, const Staleness &staleness) {
    const Mapping &mapping = staleness.mapping;
    const bool isStillMapped = mapping.type != "firstprivate" && findCovering(mappings_, place);
    reporter_.report(Rule::StaleHostData, read,
                     "the host reads '" + nameAt(read, place) + "', but what the device wrote at " +
                         reporter_.placeOf(*staleness.trail.back(), read) +
                         " has not been copied back: " + describe(mapping, read),
                     isStillMapped ? "put a target update from(...) before this read"
                                   : "map it tofrom, or from if the device does not read it",
                     mapping.directive);
  }

  void reportEarly(const EarlyRead &read) {
    if (reported_.emplace(read.place, read.mapping.directive).second)
      reporter_.report(Rule::UnwrittenDeviceData, *read.node,
                       "the device reads '" + nameAt(*read.node, read.place) +
                           "' before writing it, but " + describe(read.mapping, *read.node) +
                           ", which copies nothing to the device",
                       "map it tofrom, or set it on the device first", read.mapping.directive);
  }

  static constexpr size_t deepestCall = 8;

  Reporter &reporter_;
  std::set<const Function *> &visited_;
  /// Calls can multiply a small file into very many nodes.
  int budget_ = 200'000;

  std::vector<const Node *> trail_;
  /// Null on the host.
  const Node *region_ = nullptr;
  Aliases aliases_;
  std::map<Place, Mapping> mappings_;
  std::vector<Place> privates_;
  /// The scalars that the region copies, since no clause names them.
  std::vector<Place> copies_;
  std::map<Place, Staleness> stale_;
  std::vector<EarlyRead> earlyReads_;
  std::set<std::pair<Place, const Node *>> reported_;
};

} // namespace

void checkTransfers(const Subject &subject) {
  std::set<const Function *> offloading;
  for (const Node *directive : subject.program.nodesOf(Directive))
    if (directive->isDirective("target") && !directive->function->isPattern)
      offloading.insert(directive->function);
  if (offloading.empty() || subject.program.hasUnifiedMemory)
    return;

  // Callers come first, since they may have mapped what their callees use.
  std::set<const Function *> visited;
  const auto offloads = [&](const Function *function) { return offloading.contains(function); };
  for (const Function &function : subject.program.functions)
    if (function.body && function.calls.empty() && !function.isPattern &&
        std::ranges::any_of(reachedFrom({&function}), offloads))
      Simulation(subject.reporter, visited).run(function);
  for (const Function &function : subject.program.functions)
    if (offloads(&function) && !visited.contains(&function))
      Simulation(subject.reporter, visited).run(function);
}

} // namespace opencuda::lint
