// Finds where device code counts on a warp of 32 lanes.
#include "driver/migrate/hip/Editor.h"

#include "driver/migrate/model/DeviceQueries.h"

namespace opencuda::migrate::hip {
namespace {

using namespace device;
using llvm::StringRef;
using Kind = Expression::Kind;

constexpr StringRef subject = "32 lanes";

const Expression &withoutCasts(const Expression &expression) {
  return expression.kind == Kind::Cast ? withoutCasts(expression.operands[0]) : expression;
}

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

/// `s[i] += s[i + 16]` on memory that threads share. Gives the element that it writes.
const Expression *findExchange(const Statement &statement) {
  const Expression *found = nullptr;
  forEachExpression(statement, [&](const Expression &write) {
    if (write.kind != Kind::Assign || write.operands[0].kind != Kind::Index)
      return;
    const Expression &element = write.operands[0];
    const device::Variable *array = withoutCasts(element.operands[0]).variable;
    if (!array || (!element.type.isVolatile && array->space != Space::Shared &&
                   array->space != Space::DynamicShared))
      return;
    const auto readsNeighbour = [&](const Expression &read) {
      if (read.kind != Kind::Index || withoutCasts(read.operands[0]).variable != array)
        return false;
      const Expression &index = withoutCasts(read.operands[1]);
      const Expression &own = withoutCasts(element.operands[1]);
      return index.kind == Kind::Binary && own.variable &&
             withoutCasts(index.operands[0]).variable == own.variable;
    };
    if (anyExpression(write.operands[1], readsNeighbour))
      found = &element;
  });
  return found;
}

bool synchronises(const Statement &statement) {
  return anyExpression(statement, [](const Expression &each) {
    return each.kind == Kind::Call || isIntrinsic(each, "__sync");
  });
}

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
      hasWarpCode |= checkLockstep(function->body);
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

  /// Threads that read what their neighbours have just written, with no barrier between.
  bool checkLockstep(const std::vector<Statement> &list) {
    bool found = false;
    const Expression *pending = nullptr;
    for (const Statement &statement : list) {
      const Expression *exchange = synchronises(statement) ? nullptr : findExchange(statement);
      const bool isLoop =
          statement.kind == Statement::Kind::For || statement.kind == Statement::Kind::While;
      if (exchange && !found && (pending || (isLoop && exchange->type.isVolatile))) {
        warn((pending ? pending : exchange)->place, "sharing memory without a barrier");
        found = true;
      }
      pending = exchange;
      found |= checkLockstep(statement.body);
      found |= checkLockstep(statement.otherwise);
    }
    return found;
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
      if (each.kind == Kind::Constant && isNumber(each, 32) && soundsLikeWarps(each.text))
        warn(each.place, "`" + each.text + "`");
    });
  }

  Editor &editor_;
  const Program &program_;
  std::vector<const Use *> warpUses_;
  std::set<std::pair<FileId, unsigned>> warned_;
};

} // namespace

void warnOfLaneCounts(Editor &editor) { LaneFinder(editor).run(); }

} // namespace opencuda::migrate::hip
