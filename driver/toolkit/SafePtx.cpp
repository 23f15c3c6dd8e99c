#include "driver/toolkit/SafePtx.h"

#include "targets/Processor.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace opencuda {
namespace {

using llvm::StringRef;

/// Opcodes and modifiers that the baseline has.
constexpr const char *oldWord =
    "^(abs|activemask|add|addc|and|atom|bar|barrier|bfe|bfi|bfind|bra|brev|clz|cnot|copysign|cos|"
    "cvt|div|dp2a|dp4a|ex2|exit|fma|ld|lg2|lop3|mad|mad24|madc|match|max|membar|min|mov|mul|mul24|"
    "nanosleep|neg|not|or|popc|prmt|rcp|red|redux|reg|rem|rsqrt|sad|selp|set|setp|shf|shfl|shl|shr|"
    "sin|slct|sqrt|st|sub|subc|tanh|testp|trap|vote|xor|v(add|sub|avrg|absdiff|min|max|set)[24]|"
    "cp|async|(commit|wait)_group|wait_all|ldmatrix|mma|m8n8|m16n8k(8|16)|x[124]|trans|row|col|"
    "[bsu](8|16|32|64)|f(16|32|64)|f16x2|bf16|tf32|pred|v[24]|r[nzmp]i?|ftz|sat|approx|full|lo|hi|"
    "wide|cc|tex|tld4|suld|sust|level|grad|a?([12]d|cube)|3d|[gba]|zero|fence|sc|cvta|to|param|"
    "isspacep|"
    "(eq|ne|lt|le|gt|ge)u?|num|nan|NaN|relu|global|shared|local|const|volatile|nc|c[agsv]|lu|w[bt]|"
    "relaxed|acquire|release|acq_rel|cta|gpu|gl|sys|cas|exch|inc|dec|noftz|sync|aligned|warp|all|"
    "any|uni|ballot|up|down|bfly|idx|l|r|wrap|clamp)$";

/// Later uses of those words: vector atomics, 256-bit accesses, three-input minima,
/// asynchronous stores, and the special registers that came since.
constexpr const char *newerForm =
    "(atom|red)\\.[^ \t]*v[24]|v4\\.[^ \t]*64|(min|max)\\.[^,]*,[^,]*,[^,]*,|"
    "(st|red)\\.async|%(aggr|reserved)_smem";

bool isOldAssembly(StringRef text) {
  static const llvm::Regex old(oldWord);
  static const llvm::Regex newer(newerForm);
  // Past braces, labels and a guard comes the instruction's name.
  static const llvm::Regex name("^([ \t\n{}]|[$_A-Za-z0-9]+:[ \t\n]|@[^ \t]+)*\\.?([^ \t\n]*)");
  return llvm::all_of(llvm::split(text, ';'), [](StringRef statement) {
    llvm::SmallVector<StringRef> groups;
    name.match(statement, &groups);
    const auto isOld = [](StringRef word) { return word.empty() || old.match(word); };
    return !newer.match(statement) && llvm::all_of(llvm::split(groups[2], '.'), isOld);
  });
}

/// An upper bound, for a list such as ".param .u64 p0, .param .align 4 .b8 p1[64]".
size_t parameterBytes(StringRef list) {
  size_t total = 0;
  for (const StringRef parameter : llvm::split(list, ',')) {
    size_t bytes = 8;
    size_t alignment = 8;
    parameter.split('[').second.consumeInteger(10, bytes);
    parameter.split(".align ").second.consumeInteger(10, alignment);
    total = llvm::alignTo(total, alignment) + bytes;
  }
  return total;
}

} // namespace

targets::PtxVersion baselinePtxFor(targets::Arch arch) {
  return std::max(baselinePtx, targets::firstPtxFor(arch));
}

std::optional<targets::PtxVersion> ptxNeededBy(StringRef ptx) {
  for (const StringRef rest : llvm::drop_begin(llvm::split(ptx, "// begin inline asm")))
    if (!isOldAssembly(rest.split("// end inline asm").first))
      return std::nullopt;
  for (const StringRef rest : llvm::drop_begin(llvm::split(ptx, ".entry ")))
    if (parameterBytes(rest.split(')').first) > 4096)
      return targets::PtxVersion{8, 1};
  return baselinePtx;
}

} // namespace opencuda
