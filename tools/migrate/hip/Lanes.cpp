// Finds where device code counts on a warp of 32 lanes.
#include "tools/migrate/hip/Editor.h"

#include "tools/migrate/model/DeviceQueries.h"

#include <llvm/Support/SaveAndRestore.h>

namespace opencuda::migrate::hip {
namespace {

using namespace device;
using llvm::StringRef;
using Kind = Expression::Kind;

constexpr StringRef subject = "32 lanes";

bool isNumber(const Expression &expression, int64_t value) {
  const Expression &core = withoutCasts(expression);
  return (core.kind == Kind::Literal || core.kind == Kind::Constant) &&
         core.type.kind == Type::Kind::Integer && core.integer == value;
}

bool isIntrinsic(const Expression &expression, StringRef start) {
  return expression.kind == Kind::Intrinsic && StringRef(expression.text).starts_with(start);
}

bool isBallot(StringRef name) {
  return name == "__ballot_sync" || name == "__activemask" || name.starts_with("__match_");
}

bool soundsLikeWarps(StringRef name) {
  return name.contains_insensitive("warp") || name.starts_with_insensitive("lane") ||
         name.contains("Lane") || name.contains_insensitive("_lane");
}

/// Finds `s[i] += s[i + 2]; s[i] += s[i + 1];` on memory that threads share: a thread reads what
/// its neighbour has just written, with no barrier between.
class LockstepFinder {
public:
  std::vector<Span> findIn(const std::vector<Statement> &body) {
    walk(body);
    return found_;
  }

private:
  /// Of one array and one index variable.
  struct Progress {
    bool hasReadNeighbour = false;
    std::optional<Span> write;
  };

  void walk(const std::vector<Statement> &list) {
    for (const Statement &statement : list) {
      if (statement.value)
        forEachExpression(*statement.value, [&](const Expression &each) { visit(each); });
      walk(statement.body);
      // A loop's next turn follows this one. Without `volatile` it is likely one thread's work.
      if ((statement.kind == Statement::Kind::For || statement.kind == Statement::Kind::While) &&
          !isRepeating_) {
        const llvm::SaveAndRestore repeating(isRepeating_, true);
        walk(statement.body);
      }
      walk(statement.otherwise);
    }
  }

  void visit(const Expression &expression) {
    if (expression.kind == Kind::Call || isIntrinsic(expression, "__sync"))
      return progress_.clear();
    const bool writes = expression.kind == Kind::Assign;
    const Expression &element = writes ? expression.operands[0] : expression;
    if (element.kind != Kind::Index)
      return;
    const device::Variable *array = withoutCasts(element.operands[0]).variable;
    const bool isShared =
        array && (array->space == Space::Shared || array->space == Space::DynamicShared);
    if (!element.type.isVolatile && (!isShared || isRepeating_))
      return;
    const Expression &index = withoutCasts(element.operands[1]);
    if (writes && index.variable) {
      Progress &progress = progress_[{array, index.variable}];
      if (progress.hasReadNeighbour || element.type.isVolatile)
        progress.write = progress.write.value_or(element.place);
    } else if (!writes && index.kind == Kind::Binary) {
      Progress &progress = progress_[{array, withoutCasts(index.operands[0]).variable}];
      progress.hasReadNeighbour = true;
      if (progress.write)
        found_.push_back(*progress.write);
    }
  }

  std::map<std::pair<const device::Variable *, const device::Variable *>, Progress> progress_;
  std::vector<Span> found_;
  bool isRepeating_ = false;
};

class LaneFinder {
public:
  explicit LaneFinder(Editor &editor) : editor_(editor), program_(editor.program) {
    for (const Use &use : program_.uses)
      if (!use.isSkipped && isWarpLevel(use))
        warpUses_.push_back(&use);
  }

  void run() {
    for (const Use *use : warpUses_)
      checkCall(*use);
    for (const device::Function &kernel : program_.device.functions)
      if (kernel.isKernel)
        checkKernel(kernel);
    for (const Use &use : program_.uses)
      if (!warpUses_.empty() && namesWarpSizeOnHost(use))
        editor_.warn(use, "may be 64 on AMD's GPUs, while the kernels keep to warps of 32 lanes");
  }

private:
  static bool namesWarpSizeOnHost(const Use &use) {
    return use.name == "cudaDeviceProp::warpSize" || use.name == "cudaDevAttrWarpSize" ||
           use.name == "CU_DEVICE_ATTRIBUTE_WARP_SIZE";
  }

  /// Once a line.
  void warn(Span place, const llvm::Twine &what) {
    if (!place.empty() && warned_.emplace(place.file, program_.line(place)).second)
      editor_.rewriter.warn(place, subject,
                            what + " assumes 32 lanes, so a wavefront of 64 runs as two warps");
  }

  void warnOfText(Span place) {
    const StringRef text = program_.text(place);
    warn(place, text.contains('\n') ? "this" : "`" + text.str() + "`");
  }

  void checkCall(const Use &use) {
    if (isBallot(use.name))
      warn(use.span, "the result of " + use.name);
    else if (use.call && !writtenArguments(*use.call).empty() && use.call->arguments[0].value)
      warn(use.span, "the mask of " + use.name);
  }

  /// What cooperative groups became in the tree does not count: their tiles are portable.
  bool isWrittenWarpCode(const Expression &expression) const {
    return (expression.kind == Kind::Intrinsic || expression.kind == Kind::Builtin) &&
           llvm::any_of(warpUses_, [&](const Use *use) {
             return use->name == expression.text && expression.place.contains(use->span);
           });
  }

  void checkKernel(const device::Function &kernel) {
    const std::vector<const device::Function *> functions = reachableFrom(kernel);
    bool hasWarpCode = false;
    for (const device::Function *function : functions) {
      for (const Span place : LockstepFinder().findIn(function->body)) {
        warn(place, "sharing memory without a barrier");
        hasWarpCode = true;
      }
      hasWarpCode |= anyExpression(function->body,
                                   [&](const Expression &each) { return isWrittenWarpCode(each); });
    }
    for (const device::Function *function : functions) {
      if (hasWarpCode) {
        forEachExpression(function->body, [&](const Expression &each) { checkNumbers(each); });
        checkFlows(function->body);
      }
      checkNames(function->body);
    }
  }

  void checkNumbers(const Expression &expression) {
    const StringRef symbol = expression.text;
    const bool isOperator = expression.kind == Kind::Binary || expression.kind == Kind::Assign;
    const bool isShift = isOperator && (symbol.starts_with("<<") || symbol.starts_with(">>"));
    if (!isOperator && !(isIntrinsic(expression, "__shfl") && isWrittenWarpCode(expression)))
      return;
    for (const Expression &operand : expression.operands)
      if (isShift ? &operand == &expression.operands[1] && isNumber(operand, 5)
                  : isNumber(operand, 32) || isNumber(operand, 31))
        warnOfText(isOperator ? expression.place : operand.place);
  }

  /// What reaches a shuffle's offset, and what comes from a ballot.
  void checkFlows(const std::vector<Statement> &body) {
    std::set<const device::Variable *> offsets, ballots;
    const auto holdsBallot = [&](const Expression &each) {
      return (isBallot(each.text) && isWrittenWarpCode(each)) || ballots.contains(each.variable);
    };
    forEachExpression(body, [&](const Expression &each) {
      if (isIntrinsic(each, "__shfl_") && isWrittenWarpCode(each) && each.operands.size() > 2)
        offsets.insert(withoutCasts(each.operands[2]).variable);
      if (each.kind == Kind::Assign && each.operands[0].variable &&
          holdsBallot(withoutCasts(each.operands[1])))
        ballots.insert(each.operands[0].variable);
    });
    forEachStatement(body, [&](const Statement &each) {
      if (each.kind != Statement::Kind::Declare || !each.value)
        return;
      if (holdsBallot(withoutCasts(*each.value)))
        ballots.insert(each.variable);
      if (offsets.contains(each.variable) && isNumber(*each.value, 16))
        warn(each.value->place, "16 as the first offset");
      else if (isNumber(*each.value, 32))
        warnOfText(each.value->place);
    });
    forEachExpression(body, [&](const Expression &each) {
      for (const StringRef name : {"__popc", "__ffs", "__clz", "__brev"})
        if (isIntrinsic(each, name) && anyExpression(each, holdsBallot))
          warn(each.place, name + " of a ballot");
    });
  }

  /// `lane = threadIdx.x % 32` and `WARP_SIZE` say what they mean in any kernel.
  void checkNames(const std::vector<Statement> &body) {
    forEachStatement(body, [&](const Statement &each) {
      if (each.variable && each.value && soundsLikeWarps(each.variable->name))
        forEachExpression(*each.value, [&](const Expression &part) { checkNumbers(part); });
    });
    forEachExpression(body, [&](const Expression &each) {
      for (const Expression &operand : each.operands)
        if (const StringRef name = withoutCasts(operand).text;
            each.kind != Kind::Cast && isNumber(operand, 32) && soundsLikeWarps(name))
          warn(each.place, "`" + name + "`");
    });
  }

  Editor &editor_;
  const CudaProgram &program_;
  std::vector<const Use *> warpUses_;
  std::set<std::pair<FileId, unsigned>> warned_;
};

} // namespace

void warnOfLaneCounts(Editor &editor) { LaneFinder(editor).run(); }

} // namespace opencuda::migrate::hip
