#include "tools/migrate/sycl/Plan.h"

#include "tools/migrate/model/DeviceQueries.h"
#include "tools/migrate/sycl/Tables.h"
#include "tools/migrate/sycl/Text.h"
#include "tools/migrate/sycl/VariableTypes.h"

#include <llvm/ADT/IntEqClasses.h>
#include <llvm/ADT/Sequence.h>

namespace opencuda::migrate::sycl {
namespace {

using Side = Function::Side;
using device::Space;

class Planner {
public:
  explicit Planner(const CudaProgram &program) : program_(program) {}

  Plan run() {
    plan_.functions.resize(program_.functions.size());
    findOwners();
    findFixedSignatures();
    findDirectNeeds();
    chooseStorage();
    propagate();
    chooseDimensions();
    chooseNames();
    return std::move(plan_);
  }

private:
  auto functionIds() const { return llvm::seq<FunctionId>(program_.functions.size()); }
  FunctionId ownerOf(FunctionId function) const { return plan_.functions[function].owner; }

  void findOwners() {
    for (const FunctionId id : functionIds()) {
      plan_.functions[id].owner = id;
      const Function::Declaration *definition = definitionOf(program_.functions[id]);
      if (!program_.functions[id].isLambda || !definition)
        continue;
      for (const FunctionId outer : functionsAround(program_, definition->span))
        if (program_.functions[outer].side != Side::Host) {
          plan_.functions[id].owner = outer;
          break;
        }
    }
  }

  void findFixedSignatures() {
    std::set<FunctionId> specialised;
    for (const FunctionId id : functionIds())
      if (const std::optional<FunctionId> primary = program_.functions[id].primary)
        specialised.insert({id, *primary});
    for (const FunctionId id : functionIds()) {
      const Function &function = program_.functions[id];
      const StringRef name = unqualified(function.name).ltrim('~');
      plan_.functions[id].takesArguments =
          function.side == Side::Device && !function.isLambda && !function.isAddressTaken &&
          !mentions(function.name, "operator") && !specialised.contains(id) &&
          name != unqualified(scopeOf(function.name));
    }
    // In a template, one call may lead to several overloads.
    std::map<Span, FunctionId> callees;
    for (const Function &function : program_.functions)
      for (const auto &[callee, call] : function.calls) {
        const FunctionId other = callees.emplace(call.span, callee).first->second;
        if (call.span.empty() || other != callee)
          plan_.functions[callee].takesArguments = false;
        if (!call.span.empty() && other != callee)
          plan_.functions[other].takesArguments = false;
      }
  }

  static llvm::ArrayRef<FunctionId> usersOf(const Use &use) {
    return use.isSkipped ? llvm::ArrayRef<FunctionId>() : llvm::ArrayRef(use.functions);
  }

  void findDirectNeeds() {
    for (const Use &use : program_.uses)
      for (const FunctionId function : usersOf(use)) {
        Needs &needs = plan_.functions[function].needs;
        needs.item |= needsItem(use);
        needs.subGroups |= needsSubGroups(use);
      }
    for (const device::Function &instance : program_.device.functions)
      if (writesVolatile(instance))
        for (const FunctionId function : functionsAround(program_, instance.place))
          plan_.functions[function].needs.subGroups = true;
  }

  /// The functions that name a variable, and those that lead to them.
  std::set<FunctionId> usersOf(const Variable &variable) const {
    std::set<FunctionId> users;
    if (variable.function)
      users.insert(ownerOf(*variable.function));
    for (const Variable::Reference &reference : variable.references)
      if (reference.function && program_.functions[*reference.function].side != Side::Host)
        users.insert(ownerOf(*reference.function));
    for (size_t known = 0; std::exchange(known, users.size()) != users.size();)
      for (const FunctionId caller : withCallers(program_, users))
        if (program_.functions[caller].side != Side::Host)
          users.insert(ownerOf(caller));
    return users;
  }

  bool canPass(VariableId id) {
    const Variable &variable = program_.variables[id];
    return llvm::all_of(usersOf(variable), [&](FunctionId user) {
      if (program_.functions[user].side != Side::Kernel && !plan_.functions[user].takesArguments)
        return false;
      if (variable.space == Space::DynamicShared)
        return true;
      const std::optional<std::string> type = declaratorIn(program_, variable, user);
      plan_.functions[user].types[id] = type.value_or("");
      return type.has_value();
    });
  }

  /// Its address goes into a device_global, which is one source's own and not the host's.
  bool publish(VariableId id) {
    const Variable &variable = program_.variables[id];
    const std::set<FunctionId> users = usersOf(variable);
    if (variable.declarations.size() > 1 || llvm::any_of(users, [&](FunctionId user) {
          return variable.space == Space::Managed &&
                 program_.functions[user].side == Side::HostDevice;
        }))
      return false;
    for (const FunctionId user : users)
      plan_.functions[user].published.insert(id);
    return true;
  }

  void chooseStorage() {
    for (const auto &[id, variable] : llvm::enumerate(program_.variables)) {
      Storage storage = Storage::Passed;
      if (isReadOnlyTable(program_, variable))
        storage = Storage::Constant;
      else if (variable.function && !isLocalMemory(variable))
        storage = Storage::Impossible;
      else if (!canPass(id))
        storage = isLocalMemory(variable) || publish(id) ? Storage::Extension : Storage::Impossible;
      plan_.storage.push_back(storage);
      plan_.passesDynamicMemory &=
          variable.space != Space::DynamicShared || storage == Storage::Passed;
    }
    for (const auto &[id, variable] : llvm::enumerate(program_.variables)) {
      if (variable.space == Space::DynamicShared && !plan_.passesDynamicMemory)
        plan_.storage[id] = Storage::Extension;
      const auto addTo = [&](std::optional<FunctionId> function) {
        if (!function || program_.functions[*function].side == Side::Host)
          return;
        Needs &needs = plan_.functions[*function].needs;
        if (variable.space == Space::DynamicShared)
          needs.dynamicMemory = true;
        else if (plan_.storage[id] == Storage::Passed)
          needs.variables.insert(id);
      };
      addTo(variable.function);
      for (const Variable::Reference &reference : variable.references)
        addTo(reference.function);
    }
  }

  void propagate() {
    for (bool isChanged = true; std::exchange(isChanged, false);) {
      const auto add = [&](FunctionId to, FunctionId from, bool passesItem) {
        Needs &needs = plan_.functions[to].needs;
        const Needs before = needs, more = plan_.functions[from].needs;
        needs.item |= more.item && passesItem;
        needs.subGroups |= more.subGroups;
        needs.dynamicMemory |= more.dynamicMemory;
        needs.variables.insert(more.variables.begin(), more.variables.end());
        isChanged |= needs != before;
      };
      for (const FunctionId id : functionIds()) {
        add(ownerOf(id), id, true);
        for (const Function::CallSite &site : program_.functions[id].calls)
          if (program_.functions[id].side != Side::Host && ownerOf(site.callee) == site.callee)
            add(id, site.callee, plan_.functions[site.callee].takesArguments);
      }
    }
  }

  /// The most that any dim3 of the program is seen to have.
  unsigned dimensionsOfSizes() const {
    unsigned most = 1;
    for (const Use &use : program_.uses) {
      if (use.name == "dim3::y" || use.name == "dim3::z")
        most = std::max(most, axisOf(use.name) + 1);
      if (use.name != "dim3" || !use.call)
        continue;
      for (const auto &[axis, size] : llvm::enumerate(use.call->arguments))
        if (!size.span.empty() && size.value != 1)
          most = std::max<unsigned>(most, axis + 1);
    }
    return most;
  }

  /// Functions that hand each other a work-item or a group must agree on its type.
  llvm::IntEqClasses findFamilies(const std::vector<unsigned> &axes) const {
    llvm::IntEqClasses families(program_.functions.size());
    std::vector<bool> isShaped(axes.begin(), axes.end());
    for (bool isChanged = true; std::exchange(isChanged, false);)
      for (const FunctionId id : functionIds()) {
        const auto join = [&](FunctionId caller, FunctionId callee) {
          if (!isShaped[callee] || program_.functions[caller].side == Side::Host)
            return;
          families.join(caller, callee);
          isChanged |= !isShaped[caller];
          isShaped[caller] = true;
        };
        join(ownerOf(id), id);
        for (const Function::CallSite &site : program_.functions[id].calls)
          join(id, site.callee);
      }

    for (const Use &use : program_.uses) {
      if (use.isSkipped || (!needsItem(use) && !needsDimensions(use)))
        continue;
      for (const FunctionId id : use.functions)
        families.join(id, use.functions.front());
      if (use.functions.empty())
        for (const FunctionId id : functionIds())
          families.join(id, 0);
    }
    return families;
  }

  void chooseDimensions() {
    const unsigned ofSizes = dimensionsOfSizes();
    std::vector<unsigned> axes(program_.functions.size());
    for (const Use &use : program_.uses)
      if (needsItem(use) || needsDimensions(use))
        for (const FunctionId id : usersOf(use))
          axes[id] = std::max(axes[id], use.kind == Use::Kind::Builtin ? axisOf(use.name) + 1 : 1);
    const llvm::IntEqClasses families = findFamilies(axes);

    std::map<unsigned, unsigned> dimensions;
    std::set<unsigned> withWarpsAcrossRows;
    for (const FunctionId id : functionIds()) {
      const auto [hasGrid, hasBlock] = shapesOfLaunches(id);
      unsigned &most = dimensions[families.findLeader(id)];
      most = std::max({most, axes[id], hasGrid || hasBlock ? ofSizes : 1});
      plan_.dimensions = std::max(plan_.dimensions, most);
      if (hasBlock && plan_.functions[id].needs.subGroups)
        withWarpsAcrossRows.insert(families.findLeader(id));
    }
    for (const FunctionId id : functionIds()) {
      FunctionPlan &function = plan_.functions[id];
      function.dimensions = dimensions[families.findLeader(id)];
      function.isFlat =
          function.dimensions > 1 && withWarpsAcrossRows.contains(families.findLeader(id));
    }
  }

  /// Whether the grid, and whether the block, may be more than a number.
  std::pair<bool, bool> shapesOfLaunches(FunctionId id) const {
    if (program_.functions[id].side != Side::Kernel)
      return {};
    const auto isShape = [](const Argument &size) {
      return !size.value && !isIntegerName(size.writtenType);
    };
    bool isLaunched = false, hasGrid = false, hasBlock = false;
    for (const Launch &launch : program_.launches)
      if (llvm::is_contained(launch.kernels, id) || launch.kernel == id) {
        isLaunched = true;
        hasGrid |= isShape(launch.grid);
        hasBlock |= isShape(launch.block);
      }
    const bool isUnknown = !isLaunched || program_.functions[id].isAddressTaken;
    return {hasGrid || isUnknown, hasBlock || isUnknown};
  }

  /// Whether each word of that spelling in the function means the variable.
  bool keepsName(FunctionId function, const Variable &variable, StringRef name) const {
    const Function::Declaration *definition = definitionOf(program_.functions[function]);
    if (!definition)
      return true;
    std::set<Span> own;
    for (const Variable::Reference &reference : variable.references)
      own.insert(reference.span);
    for (const Variable::Declaration &declaration : variable.declarations)
      own.insert(declaration.name);
    return llvm::count(wordsOf(program_.text(definition->span)), name) <=
           llvm::count_if(own, [&](Span span) { return definition->span.contains(span); });
  }

  void chooseNames() {
    const std::set<StringRef> taken = wordsOfDeviceCode();
    const auto choose = [&](std::string name) {
      while (taken.contains(name))
        name.insert(0, "sycl_");
      return name;
    };
    plan_.item = choose("item");
    plan_.launch = choose("launch");
    plan_.handler = choose("cgh");
    plan_.dynamicMemory = choose("local_memory");
    for (const FunctionId id : functionIds()) {
      std::set<std::string> given;
      for (const VariableId needed : plan_.functions[id].needs.variables) {
        const Variable &variable = program_.variables[needed];
        std::string name = unqualified(variable.name).str();
        if (!keepsName(id, variable, name))
          name = unusedName(program_, id,
                            name.append(isLocalMemory(variable) ? "_shared" : "_global"));
        while (!given.insert(name).second)
          name = unusedName(program_, id, name.append("_"));
        plan_.functions[id].names[needed] = name;
      }
    }
  }

  std::set<StringRef> wordsOfDeviceCode() const {
    std::set<StringRef> words;
    const auto add = [&](StringRef text) {
      for (const StringRef word : wordsOf(text))
        words.insert(word);
    };
    for (const Function &function : program_.functions)
      for (const Function::Declaration &declaration : function.declarations)
        if (function.side != Side::Host)
          add(program_.text(declaration.span));
    for (const File &file : program_.files) {
      bool isContinued = false;
      for (const StringRef line : llvm::split(file.text, '\n')) {
        const bool isOfMacro = isContinued || line.ltrim(" \t#").starts_with("define ");
        add(isOfMacro ? line : "");
        isContinued = isOfMacro && line.rtrim().ends_with("\\");
      }
    }
    return words;
  }

  const CudaProgram &program_;
  Plan plan_;
};

} // namespace

std::string Plan::itemType(FunctionId function) const {
  return (of(function).isFlat ? "opencuda::flat_item<" : "sycl::nd_item<") +
         std::to_string(of(function).dimensions) + ">";
}

Plan makePlan(const CudaProgram &program) { return Planner(program).run(); }

} // namespace opencuda::migrate::sycl
