// Reading texture objects, and reading and writing surface objects.
#include "runtime/vgpu/jit/host/Texture.h"

#include "runtime/vgpu/jit/instructions/Definition.h"
#include "runtime/vgpu/jit/instructions/MemoryModel.h"

#include <bit>

namespace opencuda::vgpu::jit {
namespace {

using ptx::Operand;
using ptx::OperandKind;

struct Geometry {
  std::string_view name;
  unsigned axes;
  bool layered, cube;
};

constexpr Geometry geometries[] = {{"1d", 1, false, false}, {"2d", 2, false, false},
                                   {"3d", 3, false, false}, {"a1d", 1, true, false},
                                   {"a2d", 2, true, false}, {"cube", 3, false, true},
                                   {"acube", 3, true, true}};

/// The operand `[handle, {layer, x, y, z}]`. What the geometry lacks is 0.
struct Target {
  Value *handle;
  Value *form;
  Value *layer;
  Values coordinates;
};

TextureForm formOf(Emitter &e) {
  const Geometry *geometry = e.find(geometries);
  if (!geometry) {
    e.refuse("its geometry is not implemented");
    geometry = geometries;
  }
  return {.axes = geometry->axes, .layered = geometry->layered, .cube = geometry->cube};
}

/// The first `count` elements of a vector, which may be padded, and then zeros to make `total`.
Values readPadded(Emitter &e, const Operand &vector, ptx::Type type, unsigned count,
                  unsigned total) {
  const llvm::ArrayRef<Operand> given =
      vector.kind == OperandKind::Vector ? llvm::ArrayRef(vector.elements) : llvm::ArrayRef(vector);
  if (given.size() < count)
    return Values(total, e.refuse("a vector operand is too short", type));
  Values elements(total, e.fromBits(e.constant(32, 0), type));
  for (unsigned i = 0; i < count; ++i)
    elements[i] = e.read(given[i], type);
  return elements;
}

template <typename Function>
Value *callImpure(Emitter &e, Function *function, llvm::Type *result,
                  llvm::ArrayRef<Value *> arguments) {
  return e.machine.callHost(reinterpret_cast<void *>(function), result, arguments, false);
}

void stopUnless(Emitter &e, Value *nonZero, Stop why) {
  e.machine.when(e.ir.CreateIsNull(nonZero), [&] { e.machine.stop(why); });
}

std::optional<Target> readTarget(Emitter &e, unsigned position, TextureForm form, ptx::Type type) {
  const Operand &address = e.operand(position);
  if (address.kind != OperandKind::Address || address.elements.size() != 2 ||
      address.elements[0].kind != OperandKind::Register) {
    e.refuse("it is implemented only for texture and surface objects");
    return std::nullopt;
  }
  Values words = readPadded(e, address.elements[1], type, form.layered + form.axes, 4);
  for (Value *&word : words)
    word = e.bitsOf(word);
  Target target = {e.read(address.elements[0], ptx::b64),
                   e.constant(32, std::bit_cast<std::uint32_t>(form)),
                   form.layered ? words[0] : e.constant(32, 0),
                   Values(llvm::ArrayRef(words).slice(form.layered, 3))};
  stopUnless(e, callImpure(e, textureSuits, e.ir.getInt32Ty(), {target.handle, target.form}),
             Stop::BadTexture);
  return target;
}

Value *levelOfDetail(Emitter &e, const Target &target, TextureForm form) {
  if (e.has("level") && !form.integerCoordinates)
    return e.read(2, ptx::f32);
  if (form.cube || !e.has("grad"))
    return e.fromBits(e.constant(32, 0), ptx::f32);
  const auto along = [&](unsigned position) {
    const Values step = readPadded(e, e.operand(position), ptx::f32, form.axes, 3);
    return callImpure(e, levelForStep, e.ir.getFloatTy(),
                      {target.handle, step[0], step[1], step[2]});
  };
  return e.ir.CreateMaxNum(along(2), along(3));
}

void fetch(Emitter &e, TextureForm form) {
  e.ignore({"base"});
  const ptx::Type coordinate = e.type(1);
  form.integerCoordinates = coordinate != ptx::f32;
  if (e.vectorLength() != 4 || e.type().bits != 32 || coordinate.bits != 32 ||
      (form.integerCoordinates && (form.cube || form.gathers))) {
    e.refuse("its types are not implemented");
    return;
  }
  const std::optional<Target> target = readTarget(e, 1, form, coordinate);
  if (!target)
    return;
  const Values &at = target->coordinates;
  Value *texel = callImpure(e, fetchTexture, e.ir.getInt128Ty(),
                            {target->handle, target->form, target->layer, at[0], at[1], at[2],
                             levelOfDetail(e, *target, form)});
  // No texture is sparse, so every texel is resident.
  e.writePair(texel, e.constant(1, 1));
}

void gather(Emitter &e) {
  TextureForm form = formOf(e);
  form.gathers = true;
  form.gatheredChannel = e.choose({"r", "g", "b", "a"});
  fetch(e, form);
}

/// Null if the instruction is refused.
Value *locateInSurface(Emitter &e, unsigned position) {
  TextureForm form = formOf(e);
  if (!checkAccessSize(e, e.type(), e.vectorLength()))
    return nullptr;
  e.ignore({"ca", "cg", "cs", "cv", "wb", "wt"});
  form.surface = true;
  form.boundary = Boundary(e.choose({"trap", "clamp", "zero"}));
  form.accessBytes = e.type().totalBits() / 8 * e.vectorLength();
  const std::optional<Target> target = readTarget(e, position, form, ptx::b32);
  if (!target)
    return nullptr;
  const Values &at = target->coordinates;
  Value *address = callImpure(
      e, surfaceAddress, e.ir.getInt64Ty(),
      {target->handle, target->form, at[0], at[1], form.layered ? target->layer : at[2]});
  if (form.boundary == Boundary::Trap)
    stopUnless(e, address, Stop::OutsideSurface);
  return address;
}

void loadSurface(Emitter &e) {
  Value *address = locateInSurface(e, 1);
  if (!address)
    return;
  const unsigned bits = e.type().totalBits(), count = e.vectorLength();
  e.writeVector(Values(count, e.constant(bits, 0)));
  e.machine.when(e.isNonZero(address),
                 [&] { e.writeVector(e.machine.load({.address = address}, bits, count)); });
}

void storeSurface(Emitter &e) {
  Value *address = locateInSurface(e, 0);
  if (!address)
    return;
  Values elements = e.readVector(1, e.type(), e.vectorLength());
  for (Value *&element : elements)
    element = e.bitsOf(element);
  e.machine.when(e.isNonZero(address), [&] { e.machine.store({.address = address}, elements); });
}

constexpr Definition definitions[] = {
    {"tex", Accepts::Anything, [](Emitter &e) { fetch(e, formOf(e)); }},
    {"tld4", Accepts::Anything, gather},
    {"suld.b", Accepts::Anything, loadSurface},
    {"sust.b", Accepts::Anything, storeSurface},
};

} // namespace

Definitions textureInstructions() { return definitions; }

} // namespace opencuda::vgpu::jit
