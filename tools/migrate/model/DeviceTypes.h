// Making, comparing and measuring the types of the device tree.
#pragma once

#include "tools/migrate/model/Device.h"

#include <algorithm>

namespace opencuda::migrate::device {

inline Type voidType() { return {}; }
inline Type boolType() { return {.kind = Type::Kind::Bool}; }
inline Type integerType(unsigned bits = 32, bool isSigned = true) {
  return {.kind = Type::Kind::Integer, .bits = bits, .isSigned = isSigned};
}
inline Type unsignedType(unsigned bits = 32) { return integerType(bits, false); }
inline Type halfType() { return {.kind = Type::Kind::Half, .bits = 16}; }
inline Type floatType(unsigned bits = 32) { return {.kind = Type::Kind::Float, .bits = bits}; }
inline Type pointerTo(Type element) {
  return {.kind = Type::Kind::Pointer, .inner = {std::move(element)}};
}
inline Type arrayOf(Type element, uint64_t length) {
  return {.kind = Type::Kind::Array, .length = length, .inner = {std::move(element)}};
}
inline Type vectorOf(Type element, uint64_t length) {
  return {.kind = Type::Kind::Vector, .length = length, .inner = {std::move(element)}};
}
inline Type recordType(const Record &record) {
  return {.kind = Type::Kind::Record, .record = &record};
}

/// Without its own const and volatile; what it points to keeps them.
inline Type unqualified(Type type) {
  type.isConst = type.isVolatile = false;
  return type;
}

/// Bool, Integer, Half or Float.
inline bool isArithmetic(const Type &type) {
  return type.kind >= Type::Kind::Bool && type.kind <= Type::Kind::Float;
}
inline bool isPointer(const Type &type) { return type.kind == Type::Kind::Pointer; }
inline bool isArray(const Type &type) { return type.kind == Type::Kind::Array; }
inline bool isScalar(const Type &type) { return isArithmetic(type) || isPointer(type); }

/// The float of float[2][3]; any other type itself.
inline const Type &innermostElement(const Type &type) {
  const Type *element = &type;
  while (isArray(*element))
    element = &element->element();
  return *element;
}

/// Whatever the spelling and the qualifiers are, at any depth.
inline bool isSameType(const Type &a, const Type &b) {
  return a.kind == b.kind && a.bits == b.bits && a.isSigned == b.isSigned && a.length == b.length &&
         a.record == b.record && (a.inner.empty() || isSameType(a.element(), b.element()));
}

/// In bytes, as CUDA lays it out.
inline uint64_t sizeOf(const Type &type) {
  switch (type.kind) {
  case Type::Kind::Void:
  case Type::Kind::Bool:
    return 1;
  case Type::Kind::Pointer:
    return 8;
  case Type::Kind::Array:
  case Type::Kind::Vector:
    return type.length * sizeOf(type.element());
  case Type::Kind::Record:
    return type.record->size;
  default:
    return type.bits / 8;
  }
}

inline uint64_t alignmentOf(const Type &type) {
  if (type.kind == Type::Kind::Record)
    return type.record->alignment;
  if (isArray(type) || type.length == 3)
    return alignmentOf(type.element());
  return std::min<uint64_t>(sizeOf(type), 16);
}

/// Null if it has none of that name.
inline const Record::Field *findField(const Record &record, std::string_view name) {
  const auto found = std::ranges::find(record.fields, name, &Record::Field::name);
  return found == record.fields.end() ? nullptr : &*found;
}

} // namespace opencuda::migrate::device
