#include "tools/migrate/analysis/Findings.h"

#include "tools/migrate/model/Queries.h"

namespace opencuda::migrate {
namespace {

using Form = Setting::Form;
using Side = Function::Side;

template <typename Fact> using Seen = std::vector<std::pair<const Fact *, Form>>;

/// What all but the sightings of one form say; nothing if they differ.
template <typename Fact, typename Value>
std::optional<Value> agreedWithout(Form left, const Seen<Fact> &seen, Value Fact::*field) {
  std::optional<Value> agreed;
  for (const auto &[fact, form] : seen)
    if (form != left)
      agreed = !agreed || *agreed == fact->*field ? fact->*field : Value();
  return agreed;
}

/// As it is compiled. A template speaks only if it is never instantiated.
template <typename Fact, typename Value> Value agreed(const Seen<Fact> &seen, Value Fact::*field) {
  return agreedWithout(Form::Template, seen, field)
      .value_or(agreedWithout(Form::Instance, seen, field).value_or(Value()));
}

Argument merge(const Seen<Argument> &seen) {
  const auto written = llvm::find_if(seen, [](auto one) { return one.second != Form::Instance; });
  Argument merged = *(written == seen.end() ? seen.front() : *written).first;
  merged.type = agreedWithout(Form::Instance, seen, &Argument::type).value_or("");
  if (merged.type.empty())
    merged.type = agreed(seen, &Argument::type);
  merged.writtenType = agreed(seen, &Argument::writtenType);
  merged.value = agreed(seen, &Argument::value);
  merged.variable = agreed(seen, &Argument::variable);
  merged.function = agreed(seen, &Argument::function);
  merged.isPack = llvm::any_of(seen, [](auto one) { return one.first->isPack; });
  return merged;
}

Call merge(const Seen<Call> &seen) {
  Call merged{.span = seen.front().first->span,
              .object = seen.front().first->object,
              .isResultUsed = llvm::any_of(seen, [](auto one) { return one.first->isResultUsed; }),
              .resultType = agreed(seen, &Call::resultType)};
  std::vector<Seen<Argument>> arguments;
  for (const auto &[call, form] : seen) {
    arguments.resize(std::max(arguments.size(), call->arguments.size()));
    for (const auto &[index, argument] : llvm::enumerate(call->arguments))
      arguments[index].emplace_back(&argument, form);
  }
  for (const Seen<Argument> &argument : arguments)
    merged.arguments.push_back(merge(argument));
  return merged;
}

/// Whether `use` is only a part or a lesser view of `other`, which starts at the same place.
bool givesWayTo(const Use &use, const Use &other) {
  using enum Use::Kind;
  if (use.span != other.span)
    return other.span.contains(use.span) && (use.kind == Type || use.kind == Namespace);
  if (use.isSkipped != other.isSkipped)
    return use.isSkipped;
  return (use.kind == Macro && other.kind != Macro) ||
         (use.name == other.name && !use.call && other.call);
}

std::optional<FunctionId> commonKernel(const CudaProgram &program,
                                       llvm::ArrayRef<FunctionId> kernels) {
  if (kernels.size() == 1)
    return kernels.front();
  std::set<FunctionId> templates;
  for (const FunctionId kernel : kernels)
    templates.insert(program.functions[kernel].primary.value_or(kernel));
  return templates.size() == 1 ? std::optional(*templates.begin()) : std::nullopt;
}

template <typename Thing>
unsigned indexFor(llvm::StringRef key, llvm::StringMap<unsigned> &known,
                  std::vector<Thing> &things) {
  const auto [entry, isNew] = known.try_emplace(key, things.size());
  if (isNew)
    things.emplace_back();
  return entry->second;
}

} // namespace

FunctionId Findings::functionFor(llvm::StringRef key) {
  return indexFor(key, functions_, program_.functions);
}

VariableId Findings::variableFor(llvm::StringRef key) {
  return indexFor(key, variables_, program_.variables);
}

void Findings::addInclude(const Include &include) {
  if (Include &known = includes_.try_emplace(include.directive, include).first->second;
      known.isSkipped && !include.isSkipped)
    known = include;
}

void Findings::addUse(UseSighting sighting) {
  const Use &use = sighting.use;
  auto &known = uses_[{use.span, use.name, use.call ? use.call->span : Span()}];
  addOnce(known, std::move(sighting));
}

void Findings::addLaunch(LaunchSighting sighting) {
  auto &known = launches_[sighting.call.span];
  addOnce(known, std::move(sighting));
}

void Findings::addCall(FunctionId callee, Call call, Setting setting) {
  markNeeded(callee, setting.function);
  if (!setting.function)
    return;
  auto &known = calls_[{*setting.function, call.span, callee}];
  addOnce(known, {std::move(call), setting});
}

void Findings::addReference(VariableId variable, Variable::Reference reference) {
  references_.emplace(variable, reference.span, reference.function);
}

void Findings::markNeeded(FunctionId function, std::optional<FunctionId> user) {
  needs_[user].insert(function);
}

void Findings::markCompiled(Span token) {
  std::vector<bool> &offsets = compiled_[token.file];
  offsets.resize(program_.files[token.file].text.size() + 1);
  offsets.at(token.begin) = true;
}

bool Findings::isCompiled(Span token) const {
  const auto offsets = compiled_.find(token.file);
  return offsets != compiled_.end() && offsets->second[token.begin];
}

void Findings::settleCalls() {
  for (const auto &[key, sightings] : calls_) {
    Seen<Call> seen;
    for (const auto &[call, setting] : sightings)
      seen.emplace_back(&call, setting.form);
    program_.functions[std::get<0>(key)].calls.push_back({std::get<2>(key), merge(seen)});
  }
}

void Findings::settleSides() {
  for (FunctionId id = 0; id < program_.functions.size(); ++id)
    if (program_.functions[id].side != Side::Host)
      for (const FunctionId callee : withCallees(program_, id))
        if (Side &side = program_.functions[callee].side;
            side == Side::Host && implicitlyDevice_.contains(callee))
          side = Side::HostDevice;
}

void Findings::settleReachability() {
  std::vector<FunctionId> pending(needs_[std::nullopt].begin(), needs_[std::nullopt].end());
  for (const auto &[id, function] : llvm::enumerate(program_.functions)) {
    function.isReachable = false;
    if (!function.isLocalToSource)
      pending.push_back(id);
  }
  while (!pending.empty()) {
    const FunctionId next = pending.back();
    pending.pop_back();
    if (!std::exchange(program_.functions[next].isReachable, true))
      llvm::append_range(pending, needs_[next]);
  }
}

/// Of those that expand a macro, the one that asks most of its translation.
std::optional<FunctionId> Findings::mostTelling(const std::set<FunctionId> &functions) const {
  const auto best = std::ranges::max_element(functions, {}, [&](FunctionId id) {
    return std::pair(program_.functions[id].isReachable, program_.functions[id].side != Side::Host);
  });
  return best == functions.end() ? std::nullopt : std::optional(*best);
}

std::optional<Use> Findings::mergeUses(const Sightings<UseSighting> &sightings) const {
  const bool isSkipped = llvm::all_of(sightings, [](auto &one) { return one.use.isSkipped; });
  std::optional<Use> merged;
  Seen<Call> calls;
  std::set<FunctionId> functions;
  bool counts = false;
  for (const auto &[use, setting, needsDevice, isGuess] : sightings) {
    if (use.isSkipped != isSkipped)
      continue;
    if (!merged)
      merged = use;
    if (use.call)
      calls.emplace_back(&*use.call, setting.form);
    if (setting.function)
      functions.insert(*setting.function);
    const Side side = setting.function ? program_.functions[*setting.function].side : Side::Host;
    const bool isDevice = side == Side::HostDevice ? setting.isDevicePass : side != Side::Host;
    merged->isInDeviceCode |= isDevice;
    merged->isInHostCode |= side == Side::Host || side == Side::HostDevice;
    counts |= isDevice || !needsDevice;
  }
  if (!counts || (isSkipped && isCompiled(merged->span)))
    return std::nullopt;
  if (!calls.empty())
    merged->call = merge(calls);
  merged->function = mostTelling(functions);
  merged->functions.assign(functions.begin(), functions.end());
  merged->isAmbiguous = foreign_.contains({merged->span.file, merged->span.end});
  return merged;
}

void Findings::settleUses() {
  const auto isGuess = [](const Sightings<UseSighting> &sightings) {
    return llvm::all_of(sightings, std::mem_fn(&UseSighting::isGuess));
  };
  auto resolved = foreign_;
  for (const auto &[key, sightings] : uses_)
    if (!isGuess(sightings))
      resolved.emplace(std::get<0>(key).file, std::get<0>(key).end);

  std::map<std::pair<FileId, unsigned>, std::vector<Use>> byStart;
  for (const auto &[key, sightings] : uses_)
    if (std::optional<Use> use = mergeUses(sightings);
        use && !(isGuess(sightings) && resolved.contains({use->span.file, use->span.end})))
      byStart[{use->span.file, use->span.begin}].push_back(std::move(*use));
  for (const std::vector<Use> &rivals : llvm::make_second_range(byStart))
    for (const Use &use : rivals)
      if (llvm::none_of(rivals, [&](const Use &other) { return givesWayTo(use, other); }))
        program_.uses.push_back(use);

  for (const Use &use : program_.uses)
    if (use.isAmbiguous && program_.text(use.span).contains("##"))
      addNote({Note::Kind::Todo, use.span, use.name,
               use.name + " is put together by ##, which makes other names here too"});
}

void Findings::settleLaunches() {
  for (const auto &[span, sightings] : launches_) {
    Launch &launch =
        program_.launches.emplace_back(Launch{.span = span, .callee = sightings.front().callee});
    Seen<Call> calls, configurations;
    std::set<FunctionId> callers;
    bool isThroughPointer = false;
    for (const LaunchSighting &one : sightings) {
      calls.emplace_back(&one.call, one.setting.form);
      configurations.emplace_back(&one.configuration, one.setting.form);
      if (one.setting.function)
        callers.insert(*one.setting.function);
      if (one.kernel)
        addOnce(launch.kernels, *one.kernel);
      if (one.instance)
        addOnce(launch.instances, one.instance);
      isThroughPointer |= !one.kernel && one.setting.form != Form::Template;
    }
    if (!isThroughPointer)
      launch.kernel = commonKernel(program_, launch.kernels);
    // The host pass has no tree.
    if (launch.instances.empty() && launch.kernel && !program_.functions[*launch.kernel].isTemplate)
      launch.instances = program_.functions[*launch.kernel].instances;
    launch.caller = mostTelling(callers);
    launch.arguments = merge(calls).arguments;
    for (auto [to, from] :
         llvm::zip(std::array{&launch.grid, &launch.block, &launch.sharedBytes, &launch.stream},
                   merge(configurations).arguments))
      *to = from;
  }
}

void Findings::finish() {
  settleCalls();
  settleSides();
  settleReachability();
  settleUses();
  settleLaunches();
  llvm::append_range(program_.includes, llvm::make_second_range(includes_));
  for (const auto &[variable, span, function] : references_)
    program_.variables[variable].references.push_back({span, function});
  for (const Note &note : skippedNotes_)
    if (!isCompiled(note.place))
      addNote(note);
  llvm::append_range(program_.notes, notes_);
}

} // namespace opencuda::migrate
