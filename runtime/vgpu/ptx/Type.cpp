#include "runtime/vgpu/ptx/Type.h"

#include <utility>

namespace opencuda::vgpu::ptx {
namespace {

using enum TypeKind;

constexpr std::pair<std::string_view, Type> types[] = {
    {"b32", b32},
    {"b64", b64},
    {"f32", f32},
    {"f64", f64},
    {"s32", s32},
    {"u32", {Unsigned, 32}},
    {"s64", {Signed, 64}},
    {"u64", {Unsigned, 64}},
    {"pred", pred},
    {"b8", {Bits, 8}},
    {"b16", b16},
    {"b128", {Bits, 128}},
    {"u8", {Unsigned, 8}},
    {"u16", {Unsigned, 16}},
    {"u16x2", {Unsigned, 16, 2}},
    {"s8", {Signed, 8}},
    {"s16", {Signed, 16}},
    {"s16x2", {Signed, 16, 2}},
    {"f16", f16},
    {"f16x2", {Float, 16, 2}},
    {"f32x2", {Float, 32, 2}},
    {"bf16", bf16},
    {"bf16x2", {BFloat, 16, 2}},
    {"tf32", {TensorFloat, 32}},
    {"e4m3", {E4M3, 8}},
    {"e4m3x2", {E4M3, 8, 2}},
    {"e5m2", {E5M2, 8}},
    {"e5m2x2", {E5M2, 8, 2}},
};

// A cluster is always one block here, so its shared memory is that block's.
constexpr std::pair<std::string_view, Space> spaces[] = {
    {"global", Space::Global},
    {"const", Space::Const},
    {"shared", Space::Shared},
    {"shared::cta", Space::Shared},
    {"shared::cluster", Space::Shared},
    {"local", Space::Local},
    {"param", Space::Param},
    {"param::entry", Space::Param},
    {"param::func", Space::Param},
};

template <typename T, std::size_t N>
std::optional<T> find(const std::pair<std::string_view, T> (&table)[N], std::string_view name) {
  for (const auto &[spelling, value] : table)
    if (spelling == name)
      return value;
  return std::nullopt;
}

} // namespace

std::optional<Type> typeNamed(std::string_view name) { return find(types, name); }
std::optional<Space> spaceNamed(std::string_view name) { return find(spaces, name); }

} // namespace opencuda::vgpu::ptx
