#include "tools/migrate/sycl/Tables.h"
#include "tools/migrate/sycl/Text.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/StringSaver.h>

namespace opencuda::migrate::sycl {
namespace {

constexpr Mapping callRows[] = {
    {"__syncthreads", "sycl::group_barrier(@item.get_group())"},
    {"__syncthreads_count", "opencuda::barrier_count(@item.get_group(), $0)"},
    {"__syncthreads_or", "opencuda::barrier_any(@item.get_group(), $0)"},
    {"__syncthreads_and", "opencuda::barrier_all(@item.get_group(), $0)"},
    {"__threadfence_block",
     "sycl::atomic_fence(sycl::memory_order::acq_rel, sycl::memory_scope::work_group)"},
    {"__threadfence",
     "sycl::atomic_fence(sycl::memory_order::acq_rel, sycl::memory_scope::device)"},
    {"__threadfence_system",
     "sycl::atomic_fence(sycl::memory_order::acq_rel, sycl::memory_scope::system)"},

    {"__syncwarp", "sycl::group_barrier(@item.get_sub_group())"},
    {"__shfl_sync", "opencuda::shuffle(@item.get_sub_group(), $1, $2, $3)"},
    {"__shfl_sync", "opencuda::shuffle(@item.get_sub_group(), $1, $2)"},
    {"__shfl_down_sync", "opencuda::shuffle_down(@item.get_sub_group(), $1, $2, $3)"},
    {"__shfl_down_sync", "opencuda::shuffle_down(@item.get_sub_group(), $1, $2)"},
    {"__shfl_up_sync", "opencuda::shuffle_up(@item.get_sub_group(), $1, $2, $3)"},
    {"__shfl_up_sync", "opencuda::shuffle_up(@item.get_sub_group(), $1, $2)"},
    {"__shfl_xor_sync", "opencuda::shuffle_xor(@item.get_sub_group(), $1, $2, $3)"},
    {"__shfl_xor_sync", "sycl::permute_group_by_xor(@item.get_sub_group(), $1, $2)"},
    {"__ballot_sync", "opencuda::ballot(@item.get_sub_group(), $1, $0)"},
    {"__ballot_sync", "opencuda::ballot(@item.get_sub_group(), $1)"},
    {"__any_sync", "(opencuda::ballot(@item.get_sub_group(), $1, $0) != 0)"},
    {"__any_sync", "sycl::any_of_group(@item.get_sub_group(), $1)"},
    {"__all_sync", "(opencuda::ballot(@item.get_sub_group(), !$(1), $0) == 0)"},
    {"__all_sync", "sycl::all_of_group(@item.get_sub_group(), $1)"},
    {"__activemask", "opencuda::ballot(@item.get_sub_group(), true)"},
    {"__match_any_sync", "opencuda::lanes_matching(@item.get_sub_group(), $1, $0)"},
    {"__match_any_sync", "opencuda::lanes_matching(@item.get_sub_group(), $1)"},

    {"printf", "sycl::ext::oneapi::experimental::printf",
     "becomes an extension of DPC++, whose output may come before the host synchronises"},
    {"assert", "assert"},
    {"memcpy", "memcpy"},
    {"memset", "memset"},
    {"__trap", "assert(false)", "ends the whole program in SYCL"},
    {"__nanosleep", "void($0)"},
    {"__ldg", "(*$0)"},
    {"__ldca", "(*$0)"},
    {"__ldcs", "(*$0)"},

    {"sincos", "opencuda::sincos<double>"},
    {"sincosf", "opencuda::sincos<float>"},
    {"__sincosf", "opencuda::sincos<float>"},
    {"sincospi", "opencuda::sincospi<double>"},
    {"sincospif", "opencuda::sincospi<float>"},
    {"__saturatef", "sycl::fmin(sycl::fmax(float($0), 0.0f), 1.0f)"},
    {"__frcp_rn", "(1.0f / float($0))"},
    {"__drcp_rn", "(1.0 / $(0))"},
    {"rcbrtf", "(1.0f / sycl::cbrt(float($0)))"},
    {"rcbrt", "(1.0 / sycl::cbrt(double($0)))"},
    {"rhypotf", "(1.0f / sycl::hypot(float($0), float($1)))"},
    {"rhypot", "(1.0 / sycl::hypot(double($0), double($1)))"},
    {"norm3df", "sycl::length(sycl::float3($0, $1, $2))"},
    {"norm3d", "sycl::length(sycl::double3($0, $1, $2))"},
    {"rnorm3df", "(1.0f / sycl::length(sycl::float3($0, $1, $2)))"},
    {"normcdff", "(0.5f * sycl::erfc(float($0) * float(-M_SQRT1_2)))"},
    {"normcdf", "(0.5 * sycl::erfc($(0) * -M_SQRT1_2))"},
    {"lrintf", "long(sycl::rint(float($0)))"},
    {"lrint", "long(sycl::rint(double($0)))"},
    {"llrintf", "static_cast<long long>(sycl::rint(float($0)))"},
    {"llrint", "static_cast<long long>(sycl::rint(double($0)))"},
    {"lroundf", "long(sycl::round(float($0)))"},
    {"lround", "long(sycl::round(double($0)))"},
    {"llroundf", "static_cast<long long>(sycl::round(float($0)))"},
    {"llround", "static_cast<long long>(sycl::round(double($0)))"},
    {"nanf", "float(NAN)"},
    {"nan", "double(NAN)"},
    {"labs", "sycl::abs(long($0))"},
    {"llabs", "sycl::abs(static_cast<long long>($0))"},
    {"__ffs", "opencuda::lowest_bit<unsigned>"},
    {"__ffsll", "opencuda::lowest_bit<uint64_t>"},
    {"__brev", "opencuda::reverse_bits<unsigned>"},
    {"__brevll", "opencuda::reverse_bits<unsigned long long>"},
    {"__mul24", "opencuda::mul24"},
    {"__umul24", "opencuda::umul24"},
    {"__byte_perm", "opencuda::permute_bytes"},
    {"__sad", "(unsigned(sycl::abs_diff(int($0), int($1))) + $(2))"},
    {"__usad", "(sycl::abs_diff(unsigned($0), unsigned($1)) + $(2))"},
    {"__funnelshift_l",
     "unsigned(sycl::upsample(unsigned($1), unsigned($0)) << ($(2) & 31) >> 32)"},
    {"__funnelshift_r", "unsigned(sycl::upsample(unsigned($1), unsigned($0)) >> ($(2) & 31))"},
    {"__double2hiint", "int(sycl::bit_cast<uint64_t>(double($0)) >> 32)"},
    {"__double2loint", "int(sycl::bit_cast<uint64_t>(double($0)))"},
    {"__hiloint2double", "sycl::bit_cast<double>(sycl::upsample(unsigned($0), unsigned($1)))"},

    {"__float2half", "sycl::half($0)"},
    {"__float2half_rn", "sycl::half($0)"},
    {"__int2half_rn", "sycl::half($0)"},
    {"__half2float", "float($0)"},
    {"__float2half2_rn", "sycl::half2(sycl::half($0))"},
    {"__floats2half2_rn", "sycl::half2(sycl::half($0), sycl::half($1))"},
    {"__halves2half2", "sycl::half2($0, $1)"},
    {"make_half2", "sycl::half2($0, $1)"},
    {"__half2half2", "sycl::half2($0)"},
    {"__low2half", "sycl::half($(0)[0])"},
    {"__high2half", "sycl::half($(0)[1])"},
    {"__low2float", "float($(0)[0])"},
    {"__high2float", "float($(0)[1])"},
    {"__hadd2", "($(0) + $(1))"},
    {"__hsub", "($(0) - $(1))"},
    {"__hsub2", "($(0) - $(1))"},
    {"__hmul", "($(0) * $(1))"},
    {"__hmul2", "($(0) * $(1))"},
    {"__hdiv", "($(0) / $(1))"},
    {"__hneg", "(-$(0))"},
    {"__hgt", "($(0) > $(1))"},
    {"__hlt", "($(0) < $(1))"},
    {"__heq", "($(0) == $(1))"},
    {"__habs", "sycl::fabs"},
    {"__hmax", "sycl::fmax"},
    {"__hmin", "sycl::fmin"},
    {"__hfma", "sycl::fma"},
    {"__hfma2", "sycl::fma"},
    {"hsqrt", "sycl::sqrt"},
    {"hexp", "sycl::exp"},
    {"hlog", "sycl::log"},
};

/// ATOMIC is the atomic_ref.
constexpr Mapping atomicRows[] = {
    {"atomicAdd", "ATOMIC.fetch_add($1)"},
    {"atomicSub", "ATOMIC.fetch_sub($1)"},
    {"atomicMin", "ATOMIC.fetch_min($1)"},
    {"atomicMax", "ATOMIC.fetch_max($1)"},
    {"atomicAnd", "ATOMIC.fetch_and($1)"},
    {"atomicOr", "ATOMIC.fetch_or($1)"},
    {"atomicXor", "ATOMIC.fetch_xor($1)"},
    {"atomicExch", "ATOMIC.exchange($1)"},
    {"atomicCAS", "opencuda::compare_and_swap(ATOMIC, $1, $2)"},
    {"atomicInc", "opencuda::increment_wrapping(ATOMIC, $1)"},
    {"atomicDec", "opencuda::decrement_wrapping(ATOMIC, $1)"},
};

constexpr std::pair<StringRef, StringRef> atomicScopes[] = {
    {"", ""},
    {"_block", "<sycl::memory_scope::work_group>"},
    {"_system", "<sycl::memory_scope::system>"},
};

constexpr Mapping groupRows[] = {
    {"thread_block", "sycl::group<@D>"},
    {"thread_block_tile", "opencuda::tile"},
    {"thread_group", "opencuda::any_group<@D>"},
    {"grid_group", "opencuda::grid"},
    {"plus", "sycl::plus"},
    {"less", "opencuda::least"},
    {"greater", "opencuda::greatest"},
    {"bit_and", "sycl::bit_and"},
    {"bit_or", "sycl::bit_or"},
    {"bit_xor", "sycl::bit_xor"},

    {"this_thread_block", "@item.get_group()"},
    {"this_grid", "opencuda::grid(@item.get_group())"},
    {"tiled_partition", "opencuda::partition(@item.get_sub_group(), $0, $1)"},
    {"tiled_partition", "opencuda::partition@size(@item.get_sub_group(), $0)"},
    {"reduce", "opencuda::reduce"},
    {"inclusive_scan", "opencuda::inclusive_scan"},
    {"exclusive_scan", "opencuda::exclusive_scan"},

    {"block.sync", "sycl::group_barrier($0)"},
    {"sync", "opencuda::barrier($0)"},
    {".sync", "opencuda::barrier($0)"},
    {".thread_rank", "opencuda::rank_in($0)"},
    {".size", "opencuda::size_of($0)"},
    {".num_threads", "opencuda::size_of($0)"},
    {".group_index", "opencuda::group_index(@item)"},
    {".thread_index", "opencuda::thread_index(@item)"},
    {".group_dim", "opencuda::group_size(@item)"},
    {".dim_threads", "opencuda::group_size(@item)"},
    // A tile has these itself.
    {".meta_group_rank", ""},
    {".meta_group_size", ""},
    {".shfl", ""},
    {".shfl_down", ""},
    {".shfl_up", ""},
    {".shfl_xor", ""},
    {".ballot", ""},
    {".any", ""},
    {".all", ""},
};

StringRef patternOf(const Use &use) {
  const std::string key = groupKeyOf(use.name);
  const Mapping *row = key.empty() ? findRow(deviceCalls(), use.name) : findRow(groupRows, key);
  return row ? row->to : "";
}

} // namespace

llvm::ArrayRef<Mapping> deviceCalls() {
  static llvm::BumpPtrAllocator memory;
  static const std::vector<Mapping> rows = [] {
    llvm::StringSaver strings(memory);
    std::vector<Mapping> all(std::begin(callRows), std::end(callRows));
    for (const Mapping &row : atomicRows)
      for (const auto &[suffix, scope] : atomicScopes) {
        const auto [before, after] = row.to.split("ATOMIC");
        all.push_back({strings.save(row.cuda + suffix),
                       strings.save(before + "opencuda::atomic_ref" + scope + "(*$0)" + after)});
      }
    return all;
  }();
  return rows;
}

llvm::ArrayRef<Mapping> groups() { return groupRows; }

const Mapping *findRow(llvm::ArrayRef<Mapping> table, StringRef cuda) {
  const auto *row = llvm::find_if(table, [&](const Mapping &each) { return each.cuda == cuda; });
  return row == table.end() ? nullptr : row;
}

std::string groupKeyOf(StringRef name) {
  if (!name.consume_front("cooperative_groups::"))
    return {};
  return (name.contains("::") ? "." : "") + unqualified(name).str();
}

bool isVectorName(StringRef name) {
  static const llvm::Regex vector("^(u?(char|short|int|long|longlong)|float|double)[1-4]$");
  return vector.match(name);
}

bool needsItem(const Use &use) {
  return use.kind == Use::Kind::Builtin || patternOf(use).contains("@item");
}

bool needsSubGroups(const Use &use) { return patternOf(use).contains("sub_group"); }

bool needsDimensions(const Use &use) { return patternOf(use).contains("@D"); }

} // namespace opencuda::migrate::sycl
