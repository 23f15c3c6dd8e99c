// PTX's data types and state spaces.
#pragma once

#include <optional>
#include <string_view>

namespace opencuda::vgpu::ptx {

enum class TypeKind : unsigned char {
  Bits,
  Unsigned,
  Signed,
  Float,
  BFloat,
  TensorFloat,
  E4M3,
  E5M2,
  Predicate,
};

struct Type {
  TypeKind kind = TypeKind::Bits;
  /// Of one element.
  unsigned bits = 32;
  /// 2 for the packed types, such as f16x2.
  unsigned count = 1;

  bool operator==(const Type &) const = default;

  unsigned totalBits() const { return bits * count; }
  unsigned bytes() const { return (totalBits() + 7) / 8; }
  bool isSigned() const { return kind == TypeKind::Signed; }
  bool isInteger() const { return kind <= TypeKind::Signed; }
  bool isFloat() const { return !isInteger() && kind != TypeKind::Predicate; }
  /// f32 or f64, which the host computes with directly.
  bool isHostFloat() const { return kind == TypeKind::Float && bits >= 32; }
  Type element() const { return {kind, bits}; }
  Type widened() const { return {kind, 2 * bits}; }
};

inline constexpr Type pred{TypeKind::Predicate, 1};
inline constexpr Type b16{TypeKind::Bits, 16};
inline constexpr Type b32{TypeKind::Bits, 32};
inline constexpr Type b64{TypeKind::Bits, 64};
inline constexpr Type s32{TypeKind::Signed, 32};
inline constexpr Type f16{TypeKind::Float, 16};
inline constexpr Type bf16{TypeKind::BFloat, 16};
inline constexpr Type f32{TypeKind::Float, 32};
inline constexpr Type f64{TypeKind::Float, 64};

enum class Space : unsigned char { Generic, Global, Const, Shared, Local, Param };

/// Both take a name without its dot.
std::optional<Type> typeNamed(std::string_view name);
std::optional<Space> spaceNamed(std::string_view name);

} // namespace opencuda::vgpu::ptx
