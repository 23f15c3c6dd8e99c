// Sources, passes, instantiations and expansions show the same text many times. This gathers the
// sightings, and makes one fact of those that share a place.
#pragma once

#include "tools/migrate/model/CudaProgram.h"

#include <llvm/ADT/StringMap.h>

#include <map>
#include <set>

namespace opencuda::migrate {

/// Where something was seen.
struct Setting {
  std::optional<FunctionId> function;
  bool isDevicePass = false;
  enum class Form { Plain, Template, Instance } form = Form::Plain;

  bool operator==(const Setting &) const = default;
};

struct UseSighting {
  Use use;
  Setting setting;
  /// C has it too, so it counts in device code only.
  bool needsDevice = false;
  /// A dependent name, which counts unless an instantiation says what it is.
  bool isGuess = false;

  bool operator==(const UseSighting &) const = default;
};

struct LaunchSighting {
  Span callee;
  /// The configuration's arguments are all four.
  Call call, configuration;
  std::optional<FunctionId> kernel;
  const device::Function *instance = nullptr;
  Setting setting;

  bool operator==(const LaunchSighting &) const = default;
};

class Findings {
public:
  explicit Findings(CudaProgram &program) : program_(program) {}

  CudaProgram &program() { return program_; }

  /// A key is the same in every source that declares the thing. A new one is left blank.
  FunctionId functionFor(llvm::StringRef key);
  VariableId variableFor(llvm::StringRef key);

  void addInclude(const Include &include);
  void addUse(UseSighting sighting);
  void addLaunch(LaunchSighting sighting);
  void addCall(FunctionId callee, Call call, Setting setting);
  void addReference(VariableId variable, Variable::Reference reference);
  void addNote(Note note) { notes_.insert(std::move(note)); }
  /// Counts unless some pass compiles the token at its place.
  void addSkippedNote(Note note) { skippedNotes_.insert(std::move(note)); }

  /// With no `user`, the function is reachable whatever else is.
  void markNeeded(FunctionId function, std::optional<FunctionId> user);
  /// Clang lets device code call it, though it does not say __device__.
  void markImplicitlyDevice(FunctionId function) { implicitlyDevice_.insert(function); }
  /// A name that is not CUDA's ends at the end of this span.
  void markForeign(Span name) { foreign_.emplace(name.file, name.end); }
  /// A pass has read the token at the start of this span.
  void markCompiled(Span token);
  bool isCompiled(Span token) const;

  void finish();

private:
  template <typename Sighting> using Sightings = std::vector<Sighting>;
  using CallSighting = std::pair<Call, Setting>;

  void settleCalls();
  void settleSides();
  void settleReachability();
  void settleUses();
  void settleLaunches();
  std::optional<Use> mergeUses(const Sightings<UseSighting> &sightings) const;
  std::optional<FunctionId> mostTelling(const std::set<FunctionId> &functions) const;

  CudaProgram &program_;
  llvm::StringMap<unsigned> functions_, variables_;
  std::map<Span, Include> includes_;
  /// By their span, name and call.
  std::map<std::tuple<Span, std::string, Span>, Sightings<UseSighting>> uses_;
  std::map<Span, Sightings<LaunchSighting>> launches_;
  /// By their caller, span and callee.
  std::map<std::tuple<FunctionId, Span, FunctionId>, Sightings<CallSighting>> calls_;
  std::set<std::tuple<VariableId, Span, std::optional<FunctionId>>> references_;
  std::set<Note> notes_, skippedNotes_;
  std::map<std::optional<FunctionId>, std::set<FunctionId>> needs_;
  std::set<FunctionId> implicitlyDevice_;
  std::set<std::pair<FileId, unsigned>> foreign_;
  std::map<FileId, std::vector<bool>> compiled_;
};

template <typename Element> void addOnce(std::vector<Element> &elements, Element element) {
  if (std::ranges::find(elements, element) == elements.end())
    elements.push_back(std::move(element));
}

} // namespace opencuda::migrate
