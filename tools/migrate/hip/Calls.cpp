// Calls whose arguments differ in HIP. Each is edited an argument at a time, which keeps its
// layout.
#include "tools/migrate/hip/Editor.h"

#include "tools/migrate/mappings/Mappings.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace opencuda::migrate::hip {
namespace {

using llvm::ArrayRef;
using llvm::StringRef;

enum class Change {
  /// `text` is a pattern for the argument, unless that is written with a cast.
  Cast,
  /// `text` is a pattern for a cudaMemLocation, which CUDA 13 has for a device's number.
  Locate,
  /// `text` is its value if it is left out.
  Supply,
  /// HIP has no such parameter, so it must be zero.
  Drop,
};

struct ArgumentRow {
  StringRef function;
  unsigned index = 0;
  Change change = Change::Cast;
  StringRef text = {};
  /// Calls with fewer arguments are of another form.
  unsigned fewestArguments = 0;
};

using enum Change;
constexpr StringRef symbol = "HIP_SYMBOL($0)", symbolAddress = "(const void *)&$0",
                    kernel = "(const void *)$(0)", result = "(void **)$(0)",
                    device = "hip_compat::deviceOf($0)";

constexpr ArgumentRow argumentRows[] = {
    {"cudaMemcpyToSymbol", 0, Cast, symbol},
    {"cudaMemcpyFromSymbol", 1, Cast, symbol},
    {"cudaMemcpyToSymbolAsync", 0, Cast, symbol},
    {"cudaMemcpyToSymbolAsync", 3, Supply, "0"},
    {"cudaMemcpyToSymbolAsync", 4, Supply, "hipMemcpyHostToDevice"},
    {"cudaMemcpyFromSymbolAsync", 1, Cast, symbol},
    {"cudaMemcpyFromSymbolAsync", 3, Supply, "0"},
    {"cudaMemcpyFromSymbolAsync", 4, Supply, "hipMemcpyDeviceToHost"},
    {"cudaGetSymbolAddress", 1, Cast, symbol},
    {"cudaGetSymbolSize", 1, Cast, symbol},
    {"cudaGraphAddMemcpyNodeToSymbol", 4, Cast, symbolAddress},
    {"cudaGraphAddMemcpyNodeFromSymbol", 5, Cast, symbolAddress},
    {"cudaGraphMemcpyNodeSetParamsToSymbol", 1, Cast, symbolAddress},
    {"cudaGraphMemcpyNodeSetParamsFromSymbol", 2, Cast, symbolAddress},
    {"cudaGraphExecMemcpyNodeSetParamsToSymbol", 2, Cast, symbolAddress},
    {"cudaGraphExecMemcpyNodeSetParamsFromSymbol", 3, Cast, symbolAddress},

    {"cudaFuncGetAttributes", 1, Cast, kernel},
    {"cudaFuncSetAttribute", 0, Cast, kernel},
    {"cudaFuncSetCacheConfig", 0, Cast, kernel},
    {"cudaFuncSetSharedMemConfig", 0, Cast, kernel},
    {"cudaLaunchKernel", 0, Cast, kernel},
    {"cudaLaunchCooperativeKernel", 4, Supply, "0"},
    {"cudaLaunchCooperativeKernel", 5, Supply, "nullptr"},

    {"cudaMallocPitch", 0, Cast, result},
    {"cudaHostGetDevicePointer", 0, Cast, result},
    {"cudaMalloc3DArray", 3, Supply, "hipArrayDefault"},
    {"cudaMallocMipmappedArray", 4, Supply, "hipArrayDefault"},
    {"cudaMemcpy2DArrayToArray", 8, Supply, "hipMemcpyDeviceToDevice"},
    {"cudaMemAdvise", 3, Locate, device},
    {"cudaMemPrefetchAsync", 2, Locate, device},
    {"cudaStreamWaitEvent", 2, Supply, "0"},
    {"cudaEventRecordWithFlags", 2, Drop},

    {"cudaGraphInstantiate", 2, Supply, "0"},
    {"cudaGraphInstantiateWithFlags", 2, Supply, "0"},
    // CUDA 13's data of a graph's edges.
    {"cudaGraphAddDependencies", 3, Drop, {}, 5},
    {"cudaGraphRemoveDependencies", 3, Drop, {}, 5},
    {"cudaGraphGetEdges", 3, Drop, {}, 5},
    {"cudaGraphNodeGetDependencies", 2, Drop, {}, 4},
    {"cudaGraphNodeGetDependentNodes", 2, Drop, {}, 4},
    {"cudaStreamUpdateCaptureDependencies", 2, Drop, {}, 5},
    {"cudaStreamGetCaptureInfo", 2, Supply, "nullptr"},

    {"cuCtxCreate", 1, Drop, {}, 4},
    {"cuOccupancyMaxPotentialBlockSize", 3, Drop},
    {"cuMemcpyHtoD", 1, Cast, "(void *)$(0)"},
    {"cuMemcpyHtoDAsync", 1, Cast, "(void *)$(0)"},
};

/// A form of a function that HIP has under a name of its own, or not at all.
struct Overload {
  StringRef function;
  unsigned fewestArguments = 0, mostArguments = 0;
  StringRef name;
};

constexpr Overload overloads[] = {
    {"cudaEventCreate", 2, 2, "hipEventCreateWithFlags"},
    {"cudaEventRecordWithFlags", 1, 3, "hipEventRecord"},
    {"cudaGraphInstantiate", 2, 3, "hipGraphInstantiateWithFlags"},
    {"cudaStreamGetCaptureInfo", 4, 7, ""},
};

/// Atomics on types that HIP 5.2 has none for. With no caveat, no version of HIP has them.
constexpr struct {
  StringRef functions, types, caveat;
} lackingAtomics[] = {
    {"^atomicM(in|ax)", "^(long long|int64_t)", "of a long long needs ROCm 6"},
    {"^atomic", "half|bfloat|short|float[24]", ""},
};

/// The methods of cooperative groups, with the object as $0.
constexpr Mapping groupMethods[] = {
    {"num_threads", "$(0).size()"},
    {"group_dim", "dim3(blockDim)"},
    {"dim_threads", "dim3(blockDim)"},
    {"dim_blocks", "dim3(gridDim)"},
    {"block_index", "dim3(blockIdx)"},
    {"num_blocks", "hip_groups::blockCount()"},
    {"block_rank", "hip_groups::blockRank()"},
    {"any", "hip_groups::any($0, $1)"},
    {"all", "hip_groups::all($0, $1)"},
    {"ballot", "hip_groups::ballot($0, $1)"},
    {"meta_group_rank", "hip_groups::tileRank($0)"},
    {"meta_group_size", "hip_groups::tileCount($0)"},
};
constexpr StringRef keptGroupMethods[] = {"sync",        "size",        "thread_rank", "is_valid",
                                          "shfl",        "shfl_up",     "shfl_down",   "shfl_xor",
                                          "group_index", "thread_index"};

void append(Editor &editor, const Call &call, const llvm::Twine &argument) {
  const Span last = writtenArguments(call).back().span;
  editor.rewriter.insertAfter(call.span.contains(last) ? last : Span{last.file}, ", " + argument);
}

void wrap(Editor &editor, const Argument &argument, StringRef pattern) {
  // A template's commas would split the argument of a macro.
  if (pattern != symbol || !editor.program.text(argument.span).contains(','))
    editor.replace(argument.span, pattern, {argument.span});
}

bool isLocation(const Editor &editor, const Argument &argument) {
  return StringRef(argument.type).contains("MemLocation") ||
         editor.program.text(argument.span).starts_with("{");
}

void drop(Editor &editor, const Use &use, size_t index) {
  const Argument &argument = use.call->arguments[index];
  // Setting a field of these parameters is a TODO of its own.
  if (argument.value == 0 || StringRef(argument.type).contains("CUctxCreateParams") ||
      editor.program.text(argument.span) == "{}")
    editor.dropArgument(*use.call, index);
  else
    editor.giveUp(use, "HIP has no parameter for argument " + llvm::Twine(index + 1) + " of " +
                           use.name);
}

void changeArguments(Editor &editor, const Use &use) {
  const ArrayRef<Argument> arguments = writtenArguments(*use.call);
  std::vector<StringRef> supplied;
  for (const ArgumentRow &row : argumentRows) {
    if (row.function != use.name || arguments.size() < row.fewestArguments)
      continue;
    if (row.index >= arguments.size()) {
      if (row.change == Supply)
        supplied.push_back(row.text);
      continue;
    }
    const Argument &argument = arguments[row.index];
    if (row.change == Drop)
      drop(editor, use, row.index);
    else if ((row.change == Cast && argument.span == argument.core) ||
             (row.change == Locate && isLocation(editor, argument)))
      wrap(editor, argument, row.text);
  }
  if (use.name == "cudaMemPrefetchAsync" && arguments.size() > 3 &&
      isLocation(editor, arguments[2]))
    drop(editor, use, 3);
  if (use.name == "cudaMallocHost" &&
      editor.program.files[use.span.file].kind == File::Kind::CSource)
    supplied.emplace_back("hipHostMallocDefault");
  if (!supplied.empty() && !arguments.empty())
    append(editor, *use.call, llvm::join(supplied, ", "));
}

bool translateOverload(Editor &editor, const Use &use) {
  const size_t count = writtenArguments(*use.call).size();
  const Overload *row = llvm::find_if(overloads, [&](const Overload &each) {
    return each.function == use.name && each.fewestArguments <= count &&
           count <= each.mostArguments;
  });
  if (row == std::end(overloads))
    return false;
  if (row->name.empty())
    editor.giveUp(use, "HIP has no form of " + use.name + " with these arguments");
  else
    editor.replace(use.span, row->name);
  return true;
}

/// HIP's own shuffles serve a whole warp, once they are told its width. The others, and an index
/// that HIP 5.2 would not wrap around, are left to warp32.h.
bool translateShuffle(Editor &editor, const Use &use) {
  const ArrayRef<Argument> arguments = writtenArguments(*use.call);
  if (arguments.size() < 3 || !arguments[0].value || uint32_t(*arguments[0].value) != UINT32_MAX ||
      !use.call->span.contains(arguments[0].span) || !use.call->span.contains(arguments[1].span) ||
      StringRef(arguments[1].type).contains("half"))
    return false;
  const int64_t width = arguments.size() > 3 ? arguments[3].value.value_or(1) : 32;
  if (use.name == "__shfl_sync" && uint64_t(arguments[2].value.value_or(width)) >= uint64_t(width))
    return false;
  editor.replace(use.span, StringRef(use.name).drop_back(StringRef("_sync").size()));
  editor.replace({use.span.file, arguments[0].span.begin, arguments[1].span.begin}, "");
  if (arguments.size() == 3)
    append(editor, *use.call, "32");
  return true;
}

/// HIP takes no boundary mode, and returns nothing.
void translateSurfaceAccess(Editor &editor, const Use &use) {
  const ArrayRef<Argument> arguments = writtenArguments(*use.call);
  if (StringRef(use.name).ends_with("read") && use.call->isResultUsed)
    editor.giveUp(use,
                  "HIP's " + use.name + " stores through a first argument, and returns nothing");
  if (arguments.empty() || !StringRef(arguments.back().type).contains("BoundaryMode"))
    return;
  editor.dropArgument(*use.call, arguments.size() - 1);
  if (editor.program.text(arguments.back().span) != "cudaBoundaryModeTrap")
    editor.warn(use, "has no boundary mode in HIP, so it must stay within the surface");
}

void checkAtomic(Editor &editor, const Use &use) {
  if (use.call->arguments.empty())
    return;
  const StringRef type = use.call->arguments.front().type;
  for (const auto &row : lackingAtomics) {
    if (!llvm::Regex(row.functions).match(use.name) || !llvm::Regex(row.types).match(type))
      continue;
    if (row.caveat.empty())
      editor.giveUp(use, "HIP has no " + use.name + " for a " + type);
    else
      editor.warn(use, row.caveat);
  }
}

void translateGroupMethod(Editor &editor, const Use &use) {
  const StringRef name = StringRef(use.name).rsplit("::").second;
  if (llvm::is_contained(keptGroupMethods, name))
    return;
  const Mapping *row =
      llvm::find_if(groupMethods, [&](const Mapping &each) { return each.cuda == name; });
  const Call &call = *use.call;
  if (row == std::end(groupMethods) ||
      !editor.program.text({call.span.file, call.object.end, call.span.end})
           .ltrim()
           .starts_with("."))
    return editor.giveUp(use, noCounterpart(use.name, "HIP"));
  std::vector<Span> parts{call.object};
  for (const Argument &argument : call.arguments)
    parts.push_back(argument.span);
  editor.replace(call.span, row->to, parts);
}

/// Only the first means the same to both vendors.
void trimLaunchBounds(Editor &editor, const Use &use) {
  const size_t count = writtenArguments(*use.call).size();
  for (size_t index = 1; index < count; ++index)
    editor.dropArgument(*use.call, index);
  if (count > 1)
    editor.warn(use, "keeps only its number of threads, since HIP reads the rest differently");
}

/// HIP's vectors have constructors, of which that from one value repeats it.
void fillVector(Editor &editor, const Use &use) {
  const size_t given = writtenArguments(*use.call).size(), length = use.name.back() - '0';
  if (given > 0 && given < length && editor.program.text(use.call->span).ends_with("}") &&
      !StringRef(use.call->arguments.front().type).contains(use.name))
    append(editor, *use.call, llvm::join(std::vector<StringRef>(length - given, "0"), ", "));
}

} // namespace

bool translateCall(Editor &editor, const Use &use) {
  const StringRef name = use.name;
  if (name.starts_with("cooperative_groups::") && !use.call->object.empty()) {
    translateGroupMethod(editor, use);
    return true;
  }
  if (llvm::any_of(use.call->arguments, [](const Argument &each) { return each.isPack; })) {
    if (llvm::any_of(argumentRows, [&](const ArgumentRow &row) {
          return row.function == name && row.text != symbol;
        }))
      editor.warn(use, "takes other arguments in HIP, and those that it is given here are hidden");
    return false;
  }
  if (name.starts_with("__shfl") && name.ends_with("_sync"))
    return translateShuffle(editor, use);
  if (name.starts_with("surf"))
    translateSurfaceAccess(editor, use);
  else if (name.starts_with("atomic"))
    checkAtomic(editor, use);
  else if (name == "__launch_bounds__")
    trimLaunchBounds(editor, use);
  else if (use.kind == Use::Kind::Type && isVectorType(name))
    fillVector(editor, use);
  else
    changeArguments(editor, use);
  return translateOverload(editor, use);
}

} // namespace opencuda::migrate::hip
