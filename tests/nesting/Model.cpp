#include "tests/nesting/Model.h"

#include <algorithm>

namespace opencuda::nesting {
namespace {

using enum Sharing;

/// One copy of a variable. An element is empty while it is undefined.
using Copy = std::vector<std::optional<int64_t>>;

class Model {
public:
  Model(const Region &region, const Variable &variable, Memory memory)
      : region_(region), variable_(variable), host_(variable.size()), separate_(variable.size()),
        device_(memory == Memory::Shared ? host_ : separate_),
        seen_(region.iterationsInside(host)) {}

  std::optional<Outcome> run() {
    Outcome outcome;
    if (variable_.home == Home::Region) {
      runDirective(0, 0, device_);
    } else {
      assignOnHost(0);
      if (variable_.home == Home::DeclareTarget)
        device_ = host_;
      if (variable_.enclosingMap.to)
        transfer(device_, host_);
      if (variable_.isPresent() && !variable_.isConstant)
        assignOnHost(1);
      transfer(device_, host_, variable_.updateTo);
      runTarget();
      transfer(host_, device_, variable_.updateFrom);
      outcome.afterRegion = readHost();
      if (variable_.enclosingMap.from)
        transfer(host_, device_);
      outcome.atEnd = readHost();
    }
    for (uint32_t value : seen_)
      outcome.seen = outcome.seen * 31 + value;
    return readUndefined_ ? std::nullopt : std::optional(outcome);
  }

private:
  template <typename Action> void forUsed(Action action) const {
    for (int element = variable_.firstUsed(); element < variable_.endOfUsed(); ++element)
      action(element);
  }

  int64_t read(const Copy &copy, int element) {
    readUndefined_ |= !copy[element];
    return copy[element].value_or(0);
  }

  int lowBits(int64_t value) const { return value & ((1 << variable_.type->bits) - 1); }

  std::vector<int> readHost() {
    std::vector<int> values(variable_.size());
    for (int element = 0; element < variable_.size(); ++element)
      values[element] = lowBits(read(host_, element));
    return values;
  }

  void assignOnHost(int step) {
    for (int element = 0; element < variable_.size(); ++element)
      host_[element] = assignedValue(variable_, element, step);
  }

  void assign(Copy &copy, int step) {
    forUsed([&](int element) { copy[element] = assignedValue(variable_, element, step); });
  }

  void observe(const Copy &copy, int iteration) {
    forUsed([&](int element) { seen_[iteration] += lowBits(read(copy, element)) * (element + 1); });
  }

  void transfer(Copy &to, const Copy &from, Motion motion = Motion::Section) {
    forUsed([&](int element) {
      bool isOnStride = variable_.rank == 2 ? (element + 1) % variable_.columns != 0
                                            : (element - variable_.firstRow) % 2 == 0;
      if (motion == Motion::Section || (motion == Motion::Strided && isOnStride))
        to[element] = from[element];
    });
  }

  /// Nothing if the target construct makes the variable private.
  std::optional<Map> effectiveMap() const {
    constexpr Map toFrom = {.to = true, .from = true};
    Sharing sharing = variable_.sharing[0];
    if (variable_.map)
      return variable_.map;
    if (sharing >= Lastprivate)
      return toFrom;
    if (variable_.isDeviceAddress || variable_.isPointer)
      return Map{};
    if (sharing >= Private)
      return std::nullopt;
    Home home = variable_.home;
    if (home == Home::Member || home == Home::DeclareTarget || home == Home::DeclareTargetLink)
      return toFrom;
    Defaultmap defaultmap = region_.defaultmap;
    if (variable_.rank == 0 && variable_.type->isScalar() && home != Home::Field)
      return defaultmap == Defaultmap::ScalarsToFrom ? std::optional(toFrom) : std::nullopt;
    if (defaultmap == Defaultmap::AggregatesFirstprivate)
      return std::nullopt;
    return defaultmap == Defaultmap::AggregatesTo ? Map{.to = true} : toFrom;
  }

  void runTarget() {
    std::optional<Map> map = effectiveMap();
    if (!map) {
      Copy copy = host_;
      return runDirective(0, 0, copy);
    }
    bool copies = map->always || !variable_.isPresent();
    if (copies && map->to)
      transfer(device_, host_);
    runDirective(0, 0, device_);
    if (copies && map->from)
      transfer(host_, device_);
  }

  void runDirective(int level, int outerIteration, Copy &original) {
    Sharing sharing = variable_.sharing[level];
    if ((sharing == Firstprivate && region_.isPointerAt(variable_, level)) ||
        (sharing == Reduction && region_.scans(variable_)))
      sharing = Shared;

    Copy copy(variable_.size());
    forUsed([&](int element) {
      if (sharing == Reduction)
        copy[element] = variable_.reducer->identity;
      else if (sharing == Firstprivate || sharing >= FirstAndLastprivate)
        copy[element] = read(original, element);
      else if (variable_.type->family == Family::Object)
        copy[element] = constructedValue;
    });

    int iterations = region_.levels[level].iterations();
    for (int iteration = 0; iteration < iterations; ++iteration)
      runBody(level, outerIteration * iterations + iteration, sharing > Shared ? copy : original);

    if (sharing == Reduction)
      forUsed([&](int element) { combine(original, element, read(copy, element)); });
    else if (sharing >= Lastprivate)
      transfer(original, copy);
  }

  void runBody(int level, int iteration, Copy &copy) {
    if (level == variable_.owner)
      assign(copy, iteration + 2);
    if (level + 1 < region_.depth())
      runDirective(level + 1, iteration, copy);
    else
      use(copy, iteration);
    if (level + 1 == region_.depth() && region_.scans(variable_))
      observe(copy, iteration);
    if (level == variable_.owner && !region_.levels[level].isRedundant)
      observe(copy, iteration * region_.iterationsInside(level));
  }

  void combine(Copy &copy, int element, int64_t term) {
    copy[element] = variable_.reducer->apply(read(copy, element), term);
  }

  void use(Copy &copy, int iteration) {
    auto isChosen = [&](int element) {
      return (iteration + variable_.salt + 7 * element) %
                 region_.iterationsInside(variable_.owner) ==
             0;
    };
    switch (variable_.use) {
    case Use::Read:
      return observe(copy, iteration);
    case Use::Update:
      return forUsed([&](int element) {
        if (isChosen(element))
          copy[element] = read(copy, element) + element + 1;
      });
    case Use::Reduce:
      return forUsed([&](int element) {
        const Operator &reducer = *variable_.reducer;
        combine(copy, element, isChosen(element) ? reducer.rare : reducer.common);
      });
    case Use::Assign:
      return assign(copy, iteration + 3);
    case Use::AssignSometimes:
      if (isChosen(0) || isChosen(1))
        assign(copy, iteration + 3);
      return;
    case Use::Advance:
      observe(copy, iteration);
      copy[0] = read(copy, 0) + linearStep;
    }
  }

  const Region &region_;
  const Variable &variable_;
  Copy host_;
  Copy separate_;
  Copy &device_;
  std::vector<uint32_t> seen_;
  bool readUndefined_ = false;
};

} // namespace

int assignedValue(const Variable &variable, int element, int step) {
  return 10 + (variable.salt + 3 * element + 5 * step) % 53;
}

std::optional<Outcome> predict(const Region &region, const Variable &variable, Memory memory) {
  return Model(region, variable, memory).run();
}

} // namespace opencuda::nesting
