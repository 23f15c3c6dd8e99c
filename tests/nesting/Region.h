// The description of one target region and the host code around it. Choose.cpp makes one from a
// number, Model.cpp says what it must compute, and Write.cpp turns it into source.
#pragma once

#include "tests/nesting/Nesting.h"
#include "tests/nesting/Types.h"

#include <optional>

namespace opencuda::nesting {

enum class Language { C, Cxx };

/// Teams and threads that no construct shares a loop among share one by their numbers. So each
/// iteration runs once however many there are, and the model needs only one of each.
struct Loop {
  enum SharedBy { Construct, TeamNumber, ThreadNumber } sharedBy;
  int extent;
};

/// A directive, with the loops that open between it and the next.
struct Level {
  Directive directive;
  /// Those that name no variable and do not change the result.
  std::string clauses = {};
  std::vector<Loop> loops = {};
  /// Whether every team, or every thread, repeats the statements here.
  bool isRedundant = false;

  int iterations() const;
};

/// Stands for the code outside the region, where the number of a level is expected.
constexpr int host = -1;

/// Where a variable is declared.
enum class Home {
  Local,
  Static,
  Global,
  DeclareTarget,
  DeclareTargetLink,
  Parameter,
  Reference,
  ReferenceParameter,
  /// Of the class whose member function has the region.
  Member,
  /// Of a local structure.
  Field,
  Region,
};

/// What the innermost loop does with a variable.
enum class Use {
  Read,
  /// One iteration changes each element.
  Update,
  Reduce,
  /// Every iteration assigns it.
  Assign,
  /// Two iterations assign it.
  AssignSometimes,
  /// Every iteration reads it, then adds `linearStep`.
  Advance,
};

constexpr int linearStep = 3;

enum class Sharing {
  Implicit,
  Shared,
  Private,
  Firstprivate,
  Lastprivate,
  FirstAndLastprivate,
  Conditional,
  Linear,
  Reduction,
};

struct Map {
  bool to = false;
  bool from = false;
  bool always = false;
  /// One that does not change the result, with its comma.
  const char *modifier = "";
};

/// What keeps a variable on the device while the region runs.
enum class Enclosure { None, TargetData, EnterAndExit };

/// Which elements a `target update` copies. `Strided` is every other one, or of a matrix all
/// columns but the last.
enum class Motion { None, Section, Strided };

struct Variable {
  /// Numbers its name. Variables do not affect each other, so any can be left out.
  int slot = 0;
  const Type *type = nullptr;
  Home home = Home::Local;
  bool isConstant = false;

  /// 0 for a single value, 1 for an array, and 2 for a matrix.
  int rank = 0;
  int rows = 1;
  int columns = 1;
  bool hasVariableLength = false;
  /// Whether it points to the first row, so that a data-sharing clause does not copy the elements.
  bool isPointer = false;
  /// The rows that the region uses.
  int firstRow = 0;
  int usedRows = 1;
  enum Spelling { Name, ConstantSection, VariableSection } spelling = Name;

  int declaredAt = host;
  /// The level that assigns it before the inner directives, and reads it after them.
  int owner = host;
  Use use = Use::Read;
  const Operator *reducer = nullptr;
  bool isAtomic = false;
  /// What its use in the innermost loop is inside of.
  enum Wrapper { Nothing, InnerLambda, Task } wrapper = Nothing;
  /// Whether one thread makes the owner's assignment, and `copyprivate` hands it to the others.
  bool isBroadcast = false;
  /// For each level.
  std::vector<Sharing> sharing;

  std::optional<Map> map;
  /// Whether the region has it in `is_device_ptr` or `has_device_addr`.
  bool isDeviceAddress = false;
  Enclosure enclosure = Enclosure::None;
  Map enclosingMap;
  Motion updateTo = Motion::None;
  Motion updateFrom = Motion::None;

  /// Varies its values, and the iterations that treat it specially.
  int salt = 0;

  int size() const { return rows * columns; }
  int firstUsed() const { return firstRow * columns; }
  int endOfUsed() const { return (firstRow + usedRows) * columns; }
  /// Whether it has a copy on the device before the region starts.
  bool isPresent() const { return enclosure != Enclosure::None || home == Home::DeclareTarget; }
  bool hasInitialiser() const { return isConstant || home == Home::DeclareTarget; }
};

enum class Lambda { None, ByReference, ByCopy, Generic };
enum class Defaultmap { None, ScalarsToFrom, AggregatesTo, AggregatesFirstprivate };

struct Region {
  unsigned number = 0;
  Language language = Language::C;
  std::vector<Level> levels;
  /// The levels from this one on are in a function of their own. Past the last if none is.
  int firstOrphan = 0;
  bool isTemplate = false;
  bool isMemberFunction = false;
  /// The lambda that the region is in.
  Lambda lambda = Lambda::None;
  Defaultmap defaultmap = Defaultmap::None;
  bool isDeferred = false;
  /// Whether the reductions of the innermost directive are inclusive scans.
  bool hasScan = false;
  std::vector<Variable> variables;

  int depth() const { return static_cast<int>(levels.size()); }
  /// How often the innermost loop's body runs for each time that `level`'s does.
  int iterationsInside(int level) const;
  bool scans(const Variable &variable) const {
    return hasScan && variable.sharing.back() == Sharing::Reduction;
  }
  /// Whether the function with the orphaned directives gets the variable as an argument.
  bool passes(const Variable &variable) const;
  /// Whether the variable's name means a pointer at that level.
  bool isPointerAt(const Variable &variable, int level) const;
};

} // namespace opencuda::nesting
