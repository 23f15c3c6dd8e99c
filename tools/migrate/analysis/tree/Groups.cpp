// Cooperative groups, as builtins and warp intrinsics.
#include "tools/migrate/analysis/tree/Body.h"

namespace opencuda::migrate::device {
namespace {

using namespace clang;

constexpr unsigned warpSize = 32;

constexpr StringRef shuffles[] = {"shfl", "shfl_up", "shfl_down", "shfl_xor"};

Expression number(uint64_t value) { return makeInteger(value, unsignedType()); }

Expression axis(StringRef builtin, char name) { return makeBuiltin(builtin.str() + '.' + name); }

Expression triple(StringRef builtin) {
  return makeExpression(Expression::Kind::Aggregate, vectorOf(unsignedType(), 3), "",
                        axis(builtin, 'x'), axis(builtin, 'y'), axis(builtin, 'z'));
}

Expression volume(StringRef extent) {
  return makeBinary("*", makeBinary("*", axis(extent, 'x'), axis(extent, 'y')), axis(extent, 'z'));
}

Expression linear(StringRef index, StringRef extent) {
  Expression rank = axis(index, 'z');
  for (const char name : {'y', 'x'})
    rank = makeBinary("+", makeBinary("*", std::move(rank), axis(extent, name)), axis(index, name));
  return rank;
}

Expression wide(Expression value) { return makeCast(std::move(value), unsignedType(64), false); }

Expression callOf(Linker &linker, const std::string &name, const Expression &result) {
  return makeCall(linker.helper(name, result.type, {},
                                [&](const Expressions &) {
                                  return Statements{makeStatement(Statement::Kind::Return, result)};
                                }),
                  {});
}

Expression rankInBlock(Linker &linker) {
  return callOf(linker, "thread_rank_in_block", linear("threadIdx", "blockDim"));
}

Expression blockSize(Linker &linker) {
  return callOf(linker, "threads_in_block", volume("blockDim"));
}

unsigned sizeOfTile(const ClassTemplateSpecializationDecl &tile) {
  return tile.getTemplateArgs()[0].getAsIntegral().getZExtValue();
}

QualType parentOfTile(const ClassTemplateSpecializationDecl &tile) {
  return tile.getTemplateArgs()[1].getAsType();
}

/// The lane that a thread's tile starts at.
Expression firstLane(Linker &linker, const Expression &size) {
  return makeBinary("&", rankInBlock(linker),
                    size.kind == Expression::Kind::Literal
                        ? number(warpSize - size.integer)
                        : makeBinary("-", number(warpSize), size));
}

Expression maskOf(Linker &linker, const Expression &size) {
  Expression all = number(0xffffffff);
  all.text = "0xffffffff";
  if (size.kind == Expression::Kind::Literal && size.integer == warpSize)
    return all;
  const Function &mask =
      linker.helper("tile_mask", unsignedType(), {{"size", unsignedType()}}, [&](Expressions of) {
        Expression lanes = makeBinary(">>", all, makeBinary("-", number(warpSize), of[0]));
        return Statements{makeStatement(
            Statement::Kind::Return, makeBinary("<<", std::move(lanes), firstLane(linker, of[0])))};
      });
  return makeCall(mask, {size});
}

std::optional<Expression> ofBlock(Linker &linker, StringRef name) {
  if (name == "sync")
    return makeIntrinsic("__syncthreads", voidType(), {});
  if (name == "thread_rank")
    return rankInBlock(linker);
  if (name == "size")
    return blockSize(linker);
  if (name == "thread_index" || name == "group_index")
    return triple(name == "thread_index" ? "threadIdx" : "blockIdx");
  if (name == "group_dim" || name == "dim_threads")
    return triple("blockDim");
  return std::nullopt;
}

std::optional<Expression> ofGrid(Linker &linker, StringRef name) {
  if (name == "thread_rank")
    return callOf(
        linker, "thread_rank_in_grid",
        makeBinary("+",
                   makeBinary("*", wide(linear("blockIdx", "gridDim")), wide(blockSize(linker))),
                   wide(rankInBlock(linker))));
  if (name == "size")
    return callOf(linker, "threads_in_grid",
                  makeBinary("*", wide(volume("gridDim")), wide(blockSize(linker))));
  if (name == "block_rank" || name == "num_blocks")
    return name == "block_rank" ? linear("blockIdx", "gridDim") : volume("gridDim");
  if (name == "block_index" || name == "dim_blocks" || name == "group_dim")
    return triple(name == "block_index" ? "blockIdx" : "gridDim");
  return std::nullopt;
}

std::optional<Expression> ofAnyTile(Linker &linker, StringRef name, const Expression &size) {
  if (name == "sync")
    return makeIntrinsic("__syncwarp", voidType(), {maskOf(linker, size)});
  if (name == "thread_rank")
    return makeBinary("%", rankInBlock(linker), size);
  return name == "size" ? std::optional(size) : std::nullopt;
}

Expression shuffle(Linker &linker, StringRef name, unsigned size, Expression value,
                   Expression lane) {
  const Type type = unqualified(value.type);
  const bool isNarrow = type.bits < 32 && type.kind != Type::Kind::Half;
  const Type moved = isNarrow ? integerType() : type;
  return makeCast(makeIntrinsic("__" + name.str() + "_sync", moved,
                                {maskOf(linker, number(size)), makeCast(std::move(value), moved),
                                 std::move(lane), makeInteger(size)}),
                  type);
}

/// Where a tile stands among those of its parent.
std::optional<Expression> amongSiblings(Linker &linker, StringRef name,
                                        const ClassTemplateSpecializationDecl &tile) {
  const unsigned size = sizeOfTile(tile);
  const auto hasTileAsParent = [&](const ClassTemplateSpecializationDecl *each) {
    const std::optional<Group> parent = groupOf(parentOfTile(*each));
    return sizeOfTile(*each) == size && parent && parent->tile;
  };
  // A tile's type need not say what it was cut from.
  if (parentOfTile(tile)->isVoidType() &&
      (size == 1 ||
       llvm::any_of(tile.getSpecializedTemplate()->specializations(), hasTileAsParent)))
    return std::nullopt;
  Expression rank = rankInBlock(linker), threads = blockSize(linker);
  if (hasTileAsParent(&tile)) {
    threads = number(sizeOfTile(*groupOf(parentOfTile(tile))->tile));
    rank = makeBinary("%", std::move(rank), threads);
  }
  return makeBinary("/",
                    name == "meta_group_rank" ? rank : makeBinary("+", threads, number(size - 1)),
                    number(size));
}

std::optional<Expression> ofTile(Linker &linker, StringRef name,
                                 const ClassTemplateSpecializationDecl &tile,
                                 Expressions arguments) {
  const Expression size = number(sizeOfTile(tile));
  if (name == "meta_group_rank" || name == "meta_group_size")
    return amongSiblings(linker, name, tile);
  if (llvm::is_contained(shuffles, name) && isArithmetic(arguments[0].type))
    return shuffle(
        linker, name, size.integer, std::move(arguments[0]),
        makeCast(std::move(arguments[1]), integerType(32, name == "shfl" || name == "shfl_xor")));
  if (name != "any" && name != "all" && name != "ballot")
    return ofAnyTile(linker, name, size);
  Expression vote = makeIntrinsic("__" + name.str() + "_sync", integerType(32, name != "ballot"),
                                  {maskOf(linker, size), std::move(arguments[0])});
  if (name != "ballot" || size.integer == warpSize)
    return vote;
  return makeBinary(">>", makeBinary("&", std::move(vote), maskOf(linker, size)),
                    firstLane(linker, size));
}

/// Each lane ends with the result.
std::optional<Expression> reduction(Source &source, unsigned size, Expression given,
                                    const CXXRecordDecl *functor) {
  const Type type = unqualified(given.type);
  if (!functor || !applyFunctor(source, *functor, makeZero(type), makeZero(type)))
    return std::nullopt;
  Linker &linker = source.linker;
  const std::string name = "tile" + std::to_string(size) + "_reduce_" + plainName(*functor).str() +
                           "_" + wordForType(type);
  const Function &function = linker.helper(name, type, {{"value", type}}, [&](Expressions of) {
    const Variable &distance = linker.addLocal("distance", integerType());
    Statement loop = makeStatement(Statement::Kind::For,
                                   makeBinary(">", makeVariable(distance), makeInteger(0)));
    loop.start = {makeDeclare(distance, makeInteger(size / 2))};
    loop.step = makeAssign(makeVariable(distance), makeInteger(2), "/=");
    Expression other = shuffle(linker, "shfl_xor", size, of[0], makeVariable(distance));
    loop.body = {makeEvaluate(makeAssign(
        of[0], makeCast(*applyFunctor(source, *functor, of[0], std::move(other)), type)))};
    return Statements{std::move(loop), makeStatement(Statement::Kind::Return, of[0])};
  });
  return makeCall(function, {std::move(given)});
}

} // namespace

std::optional<Group> groupOf(QualType type) {
  const CXXRecordDecl *record = type.getNonReferenceType()->getAsCXXRecordDecl();
  if (!record || outermostNamespace(*record) != "cooperative_groups")
    return std::nullopt;
  const StringRef name = plainName(*record);
  if (name == "thread_block" || name == "grid_group")
    return Group{name == "thread_block" ? Group::Kind::Block : Group::Kind::Grid};
  if (name == "thread_group")
    return Group{Group::Kind::Dynamic};
  const auto *tile = dyn_cast<ClassTemplateSpecializationDecl>(record);
  if (name != "thread_block_tile" || !tile || sizeOfTile(*tile) > warpSize)
    return std::nullopt;
  return Group{Group::Kind::Tile, tile};
}

bool isErased(QualType type) {
  const std::optional<Group> group = groupOf(type);
  return group && group->kind != Group::Kind::Dynamic;
}

Expression Body::dynamicGroup(const Expr &written) {
  const std::optional<Group> group = groupOf(written.getType());
  if (!group || group->kind == Group::Kind::Grid)
    return makeUnsupported(written.getType().getAsString(source_.context.getPrintingPolicy()),
                           unsignedType());
  return number(group->tile ? sizeOfTile(*group->tile) : 0);
}

Expression Body::groupCall(const CallSite &site) {
  StringRef name = plainName(site.callee);
  if (name == "num_threads" || name == "group_size")
    name = "size";
  ArrayRef<const Expr *> arguments = site.arguments;
  const Expr *object = site.object;
  const auto *method = dyn_cast<CXXMethodDecl>(&site.callee);
  if (!method && !arguments.empty())
    object = arguments.consume_front();
  std::optional<Group> group;
  if (object)
    group = groupOf(object->IgnoreParenImpCasts()->getType());
  else if (method)
    group = groupOf(source_.context.getCanonicalTagType(method->getParent()));

  const auto lowerFor = [&](const Group &of) -> std::optional<Expression> {
    if (name == "tiled_partition" && arguments.size() == 1)
      return value(*arguments[0]);
    if (of.tile && name == "reduce" && arguments.size() == 2)
      return reduction(source_, sizeOfTile(*of.tile), value(*arguments[0]),
                       arguments[1]->getType()->getAsCXXRecordDecl());
    if (of.tile)
      return ofTile(linker_, name, *of.tile, valuesOf(arguments));
    if (of.kind != Group::Kind::Dynamic)
      return of.kind == Group::Kind::Block ? ofBlock(linker_, name) : ofGrid(linker_, name);
    const Expression size = value(*object);
    std::optional<Expression> asTile = ofAnyTile(linker_, name, size);
    if (!asTile || hasSideEffects(size))
      return std::nullopt;
    return makeConditional(makeBinary("==", size, number(0)), *ofBlock(linker_, name),
                           std::move(*asTile));
  };
  if (std::optional<Expression> lowered = group ? lowerFor(*group) : std::nullopt)
    return makeCast(std::move(*lowered), source_.typeOf(site.whole.getType()));
  return unsupported(libraryName(site.callee), site.whole);
}

} // namespace opencuda::migrate::device
