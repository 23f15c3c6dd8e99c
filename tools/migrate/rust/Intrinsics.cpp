#include "tools/migrate/rust/Intrinsics.h"

#include "tools/migrate/mappings/Mappings.h"
#include "tools/migrate/rust/Simplify.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <map>

namespace opencuda::migrate::rust {
namespace {

using namespace device;
using llvm::StringRef;

struct Row {
  /// Separated by spaces.
  StringRef cudaNames;
  StringRef signature, pattern = {};
};

constexpr Row rows[] = {
    {"__syncthreads", "x", "block::sync()"},
    {"__syncthreads_count", "ub", "block::sync_count($0)"},
    {"__syncthreads_or", "bb", "block::sync_any($0)"},
    {"__syncthreads_and", "bb", "block::sync_all($0)"},
    {"__threadfence_block", "x", "block::fence()"},
    {"__threadfence", "x", "grid::fence()"},
    {"__threadfence_system", "x", "grid::system_fence()"},

    {"__syncwarp", "xu", "warp::sync($0)"},
    {"__activemask", "u", "warp::active_mask()"},
    {"__all_sync", "bub", "warp::all($0, $1)"},
    {"__any_sync", "bub", "warp::any($0, $1)"},
    {"__uni_sync", "bub", "warp::unanimous($0, $1)"},
    {"__ballot_sync", "uub", "warp::ballot($0, $1)"},
    {"__match_any_sync", "uux", "warp::match_any($0, $1)"},
    {"__match_all_sync", "uuxx", "warp::match_all($0, $1, $2)"},
    {"__shfl_sync", "xurii", "warp::shuffle($0, $1, $2, $3)"},
    {"__shfl_up_sync", "xurui", "warp::shuffle_up($0, $1, $2, $3)"},
    {"__shfl_down_sync", "xurui", "warp::shuffle_down($0, $1, $2, $3)"},
    {"__shfl_xor_sync", "xurii", "warp::shuffle_xor($0, $1, $2, $3)"},
    {"__reduce_add_sync", "xur", "warp::reduce($0, $1, core::ops::Add::add)"},
    {"__reduce_and_sync", "xur", "warp::reduce($0, $1, core::ops::BitAnd::bitand)"},
    {"__reduce_or_sync", "xur", "warp::reduce($0, $1, core::ops::BitOr::bitor)"},
    {"__reduce_xor_sync", "xur", "warp::reduce($0, $1, core::ops::BitXor::bitxor)"},
    {"__reduce_min_sync", "xur", "warp::reduce($0, $1, Ord::min)"},
    {"__reduce_max_sync", "xur", "warp::reduce($0, $1, Ord::max)"},

    {"assert", "xb", "assert!($0)"},
    {"__trap", "x", "trap()"},
    {"clock clock64", "l", "thread::clock()"},
    {"__nanosleep", "xu", "thread::sleep($0)"},
    {"malloc", "xx", "malloc($0 as usize)"},
    {"free", "xx", "free($0)"},
    {"memcpy __builtin_memcpy", "xxxx", "copy_bytes($0, $1, $2 as usize)"},
    {"memset __builtin_memset", "xxix", "fill_bytes($0, $1, $2 as usize)"},
    {"__ldg __ldca __ldcs __ldlu", "xx", "$0.read()"},
    {"__ldcg __ldcv", "xx", "$0.read_volatile()"},
    {"__stwb __stcg __stcs __stwt", "xxx", "$0.write($1)"},

    {"min umin llmin ullmin fmin fminf __hmin", "xrr", "$0.min($1)"},
    {"max umax llmax ullmax fmax fmaxf __hmax", "xrr", "$0.max($1)"},
    {"abs labs llabs fabs fabsf __habs", "xr", "$0.abs()"},
    {"copysign copysignf", "xrr", "$0.copysign($1)"},
    {"isnan __isnan __isnanf __hisnan", "bx", "$0.is_nan()"},
    {"isinf __isinf __isinff", "bx", "$0.is_infinite()"},
    {"isfinite __finite __finitef", "bx", "$0.is_finite()"},
    {"signbit __signbit __signbitf", "bx", "$0.is_sign_negative()"},
    {"__popc __popcll __builtin_popcount __builtin_popcountll", "ux", "$0.count_ones()"},
    {"__clz __clzll __builtin_clz __builtin_clzll", "ux", "$0.leading_zeros()"},
    {"__builtin_ctz __builtin_ctzll", "ux", "$0.trailing_zeros()"},
    {"__brev __brevll", "xr", "$0.reverse_bits()"},
    {"__builtin_bswap32 __builtin_bswap64", "xr", "$0.swap_bytes()"},
    {"__funnelshift_l", "uuuu", "funnel_shift_left($0, $1, $2.rem_euclid(32))"},
    {"__funnelshift_r", "uuuu", "funnel_shift_right($0, $1, $2.rem_euclid(32))"},
    {"__funnelshift_lc", "uuuu", "funnel_shift_left($0, $1, $2.min(32))"},
    {"__funnelshift_rc", "uuuu", "funnel_shift_right($0, $1, $2.min(32))"},
    {"__dp4a", "xrrr", "dot_of_bytes($0, $1, $2)"},
    {"__float_as_int __float_as_uint", "uf", "$0.to_bits()"},
    {"__int_as_float __uint_as_float", "fu", "f32::from_bits($0)"},
    {"__double_as_longlong", "xd", "$0.to_bits().cast_signed()"},
    {"__longlong_as_double", "dx", "f64::from_bits($0 as u64)"},
    {"__half_as_ushort", "xx", "$0.to_bits()"},
    {"__ushort_as_half", "xx", "f16::from_bits($0)"},

    // A float holds any half.
    {"hsqrt", "ff", "$0.sqrt()"},
    {"hrsqrt", "ff", "$0.rsqrt()"},
    {"hrcp", "ff", "$0.recip()"},
    {"hexp", "ff", "$0.exp()"},
    {"hexp2", "ff", "$0.exp2()"},
    {"hlog", "ff", "$0.ln()"},
    {"hlog2", "ff", "$0.log2()"},
    {"hsin", "ff", "$0.sin()"},
    {"hcos", "ff", "$0.cos()"},
    {"hrint __half2int_rn __half2uint_rn", "ff", "$0.round_ties_even()"},
    {"htrunc __half2int_rz __half2uint_rz", "ff", "$0.trunc()"},
    {"hceil __half2int_ru __half2uint_ru", "ff", "$0.ceil()"},
    {"hfloor __half2int_rd __half2uint_rd", "ff", "$0.floor()"},
};

/// Each is also NAME_block and NAME_system.
constexpr std::pair<StringRef, StringRef> atomics[] = {{"Add", "add"},
                                                       {"Sub", "sub"},
                                                       {"Exch", "exchange"},
                                                       {"Min", "min"},
                                                       {"Max", "max"},
                                                       {"And", "and"},
                                                       {"Or", "or"},
                                                       {"Xor", "xor"},
                                                       {"Inc", "increment"},
                                                       {"Dec", "decrement"},
                                                       {"CAS", "compare_and_swap"}};

/// NAME takes doubles, and NAMEf floats. Those without a pattern are libdevice's.
constexpr Row realRows[] = {
    {"ceil floor trunc round sqrt rsqrt cbrt exp exp2 log2 log10 sin cos tan asin acos atan sinh "
     "cosh tanh asinh acosh atanh",
     "xr", "$0.NAME()"},
    {"hypot atan2", "xrr", "$0.NAME($1)"},
    {"rint nearbyint", "xr", "$0.round_ties_even()"},
    {"log", "xr", "$0.ln()"},
    {"log1p", "xr", "$0.ln_1p()"},
    {"expm1", "xr", "$0.exp_m1()"},
    {"pow", "xrr", "$0.powf($1)"},
    {"fma", "xrrr", "$0.mul_add($1, $2)"},
    {"sinpi cospi exp10 rcbrt erf erfc erfinv erfcinv erfcx normcdf normcdfinv lgamma tgamma logb "
     "j0 j1 y0 y1 cyl_bessel_i0 cyl_bessel_i1",
     "xr"},
    {"fmod remainder fdim nextafter rhypot", "xrr"},
    {"norm3d rnorm3d", "xrrr"},
    {"norm4d rnorm4d", "xrrrr"},
    {"ldexp scalbn powi", "xri"},
    {"frexp modf", "xrx"},
    {"remquo", "xrrx"},
    {"jn yn", "xir"},
    {"ilogb llrint llround lrint lround sincos sincospi norm rnorm nan", "x"},
};

/// __NAME is libdevice's NAME, fast_NAME, or has a form for each rounding.
constexpr StringRef libraryNames =
    "byte_perm mulhi umulhi mul64hi umul64hi mul24 umul24 sad usad hadd rhadd uhadd urhadd ffs "
    "ffsll saturatef frsqrt_rn hiloint2double double2loint double2hiint";
constexpr StringRef fastNames =
    "sinf cosf tanf tanhf sincosf expf exp10f logf log2f log10f powf fdividef";
constexpr StringRef roundedNames =
    "fadd fsub fmul fdiv frcp fsqrt fmaf dadd dsub dmul ddiv drcp dsqrt fma";

using Table = std::map<std::string, Intrinsic, std::less<>>;

void addRealFunctions(Table &table) {
  for (const Row &row : realRows)
    for (const StringRef name : llvm::split(row.cudaNames, ' ')) {
      std::string pattern = row.pattern.str();
      if (const size_t at = pattern.find("NAME"); at != std::string::npos)
        pattern.replace(at, 4, name);
      const std::string symbol = (name == "lrint" || name == "lround" ? "l" : "") + name.str();
      for (const char *suffix : {"", "f"})
        table[name.str() + suffix] = {row.signature, pattern, symbol + suffix};
    }
}

void addLibraryFunctions(Table &table) {
  const auto add = [&](const llvm::Twine &name, StringRef prefix = "") {
    table[("__" + name).str()] = {.signature = "x", .symbol = (prefix + name).str()};
  };
  for (const StringRef name : llvm::split(libraryNames, ' '))
    add(name);
  for (const StringRef name : llvm::split(fastNames, ' '))
    add(name, "fast_");
  for (const StringRef name : llvm::split(roundedNames, ' '))
    for (const StringRef rounding : {"_rn", "_rz", "_ru", "_rd"})
      add(name + rounding);
  for (const Conversion &conversion : conversions())
    if (conversion.rounding != Conversion::Rounding::Bits)
      add(StringRef(conversion.cuda).drop_front(2));
  table["fdividef"] = table["__fdividef"];
}

const Table &intrinsics() {
  static const Table all = [] {
    Table table;
    for (const Row &row : rows)
      for (const StringRef name : llvm::split(row.cudaNames, ' '))
        table[name.str()] = {row.signature, row.pattern.str(), ""};
    for (const auto &[cuda, rust] : atomics)
      for (const StringRef scope : {"", "_block", "_system"})
        table[("atomic" + cuda + scope).str()] = {
            cuda == "CAS" ? "xxrr" : "xxr",
            ("atomic::" + rust + (cuda == "CAS" ? "($0, $1, $2)" : "($0, $1)")).str(), ""};
    addRealFunctions(table);
    addLibraryFunctions(table);
    return table;
  }();
  return all;
}

Type typeOfLetter(char letter, const Type &given, const Type &result) {
  const std::map<char, Type> types = {
      {'x', given},          {'r', result},          {'b', boolType()},  {'i', integerType()},
      {'u', unsignedType()}, {'l', integerType(64)}, {'f', floatType()}, {'d', floatType(64)}};
  return types.at(letter);
}

} // namespace

const Intrinsic *findIntrinsic(const Expression &call) {
  const auto found = intrinsics().find(call.text);
  if (found == intrinsics().end() || found->second.signature.size() > call.operands.size() + 1)
    return nullptr;
  for (const auto &[argument, letter] :
       llvm::zip(call.operands, found->second.signature.drop_front()))
    if (letter != 'x' && !isScalar(argument.type) && !isSameType(argument.type, call.type))
      return nullptr;
  // libdevice has nothing for halves.
  const bool takesHalf = llvm::any_of(
      call.operands, [](const Expression &each) { return each.type.kind == Type::Kind::Half; });
  return takesHalf && !found->second.symbol.empty() ? nullptr : &found->second;
}

bool isPureIntrinsic(const Expression &call) {
  const Intrinsic *intrinsic = findIntrinsic(call);
  return intrinsic && (intrinsic->pattern.empty() || intrinsic->pattern.starts_with("$0.") ||
                       StringRef(intrinsic->pattern).contains("::from_bits"));
}

Expression adaptedIntrinsic(Expression call) {
  // C++ overloads the name that takes doubles.
  const auto isReal = [](const Expression &each) { return each.type.kind == Type::Kind::Float; };
  const auto first = llvm::find_if(call.operands, isReal);
  const Type &real = isReal(call) || first == call.operands.end() ? call.type : first->type;
  if (isSameType(real, floatType()) && intrinsics().contains(call.text + "f"))
    call.text += "f";

  const Intrinsic *intrinsic = findIntrinsic(call);
  if (!intrinsic)
    return call;
  const Type result = call.type;
  for (auto [argument, letter] : llvm::zip(call.operands, intrinsic->signature.drop_front())) {
    const Type wanted = typeOfLetter(letter, argument.type, result);
    argument = converted(std::move(argument), wanted);
  }
  call.type = typeOfLetter(intrinsic->signature[0], result, result);
  return converted(std::move(call), result);
}

std::vector<std::pair<std::string, std::string>> listIntrinsics() {
  std::vector<std::pair<std::string, std::string>> list = {{"printf", "printf!"}};
  for (const auto &[cuda, rust] : intrinsics())
    list.emplace_back(cuda, rust.pattern.empty() ? "libdevice::" + rust.symbol : rust.pattern);
  return list;
}

} // namespace opencuda::migrate::rust
