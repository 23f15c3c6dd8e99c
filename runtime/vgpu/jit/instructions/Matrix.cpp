// Warp-level matrix instructions: mma, wmma, ldmatrix, stmatrix and movmatrix.
#include "runtime/vgpu/jit/host/Matrix.h"
#include "runtime/vgpu/jit/instructions/Definition.h"

namespace opencuda::vgpu::jit {
namespace {

struct Shape {
  std::string_view name;
  unsigned m, n, k;
};

constexpr Shape shapes[] = {
    {"m8n8k4", 8, 8, 4},     {"m8n8k16", 8, 8, 16},     {"m16n8k4", 16, 8, 4},
    {"m16n8k8", 16, 8, 8},   {"m16n8k16", 16, 8, 16},   {"m16n8k32", 16, 8, 32},
    {"m16n16k8", 16, 16, 8}, {"m16n16k16", 16, 16, 16}, {"m8n32k16", 8, 32, 16},
    {"m32n8k16", 32, 8, 16}, {"m8n8k32", 8, 8, 32},     {"m16n8k64", 16, 8, 64},
    {"m8n8k128", 8, 8, 128}, {"m16n8k128", 16, 8, 128}, {"m16n8k256", 16, 8, 256},
};

// In the order of Element.
constexpr std::string_view elementNames[] = {"f16",  "bf16", "tf32", "f32", "f64",
                                             "e4m3", "e5m2", "s8",   "u8",  "s32"};

Shape shapeOf(Emitter &e) {
  e.ignore({"sync", "aligned"});
  if (const Shape *shape = e.find(shapes))
    return *shape;
  e.refuse("its shape is not implemented");
  return shapes[0];
}

Element elementOf(Emitter &e, unsigned position) {
  const ptx::Type type = e.type(position);
  for (const auto &[index, name] : llvm::enumerate(elementNames))
    if (ptx::typeNamed(name) == type)
      return Element(index);
  e.refuse("its types are not implemented");
  return Element::F32;
}

/// Numbers narrower than a byte lie as the bytes that hold them would, in a shape with a smaller k.
struct Packing {
  unsigned perByte;
  Element a, b;
};

std::optional<Packing> packingOf(Emitter &e) {
  const std::optional<unsigned> first = e.oneOf({"s4", "u4", "b1"});
  if (!first)
    return std::nullopt;
  const bool isMixed = e.has("s4") && e.has("u4");
  e.ignore({"s4", "u4", "b1", "popc"});
  if (*first == 2) {
    const Element bits = e.oneOf({"xor", "and"}) == 1 ? Element::And : Element::Xor;
    return Packing{8, bits, bits};
  }
  constexpr Element nibbles[] = {Element::S4, Element::U4};
  return Packing{2, nibbles[*first], nibbles[*first ^ isMixed]};
}

/// Not so for the shapes that mma spreads over parts of a warp, or that exist for other types.
bool fillsRegisters(Emitter &e, Fragment fragment) {
  const bool fills = fragment.columns % (4 * fragment.run()) == 0 && fragment.words() > 0;
  if (!fills)
    e.refuse("its shape is not implemented for its types");
  return fills;
}

ptx::Type registerTypeOf(Fragment fragment) {
  return fragment.element == Element::F64 ? ptx::b64 : ptx::b32;
}

/// wmma gives every f16 multiplicand eight registers, whose contents then repeat.
unsigned registerCount(Emitter &e, Fragment fragment) {
  if (e.instruction.opcode == "wmma" && fragment.element == Element::F16 && !fragment.accumulator)
    return 8;
  return fragment.words() * 32 / registerTypeOf(fragment).bits;
}

/// Joins or splits `parts` into values of another size.
Values regroup(Emitter &e, llvm::ArrayRef<Value *> parts, unsigned bits) {
  Values result;
  const unsigned from = e.widthOf(parts.front());
  for (unsigned i = 0; i < parts.size(); i += std::max(1U, bits / from))
    result.append(from < bits ? Values{e.join(parts.slice(i, bits / from))}
                              : e.split(parts[i], from / bits));
  return result;
}

Values readWords(Emitter &e, unsigned position, Fragment fragment) {
  Values words =
      regroup(e, e.readVector(position, registerTypeOf(fragment), registerCount(e, fragment)), 32);
  words.truncate(fragment.words());
  return words;
}

void writeFragment(Emitter &e, llvm::ArrayRef<Value *> parts, Fragment fragment) {
  const Values distinct = regroup(e, parts, registerTypeOf(fragment).bits);
  Values registers;
  for (unsigned i = 0; i < registerCount(e, fragment); ++i)
    registers.push_back(distinct[i % distinct.size()]);
  e.writeVector(registers);
}

Values overWarp(Emitter &e, Collective collective, std::uint32_t config = 0,
                llvm::ArrayRef<Value *> inputs = {}, unsigned outputs = 0) {
  return e.machine.collective(collective, config, e.constant(32, -1), inputs, outputs);
}

void multiply(Emitter &e) {
  const Shape shape = shapeOf(e);
  // wmma leaves out the types of f16 multiplicands.
  const bool implied = e.typeCount() == 2;
  const Packing factors = packingOf(e).value_or(Packing{1, implied ? Element::F16 : elementOf(e, 1),
                                                        implied ? Element::F16 : elementOf(e, 2)});
  const Element d = elementOf(e, 0);
  const MatrixProduct product{.mTiles = shape.m / 8,
                              .nTiles = shape.n / 8,
                              .k = shape.k / factors.perByte,
                              .a = factors.a,
                              .b = factors.b,
                              .c = elementOf(e, implied ? 1 : 3),
                              .d = d,
                              .saturates = d == Element::S32 && e.has("satfinite")};
  e.ignore({"row", "col", "rn"});
  Values inputs;
  unsigned position = 1;
  for (const Fragment fragment : {product.fragmentA(), product.fragmentB(), product.fragmentC()})
    if (fillsRegisters(e, fragment))
      inputs.append(readWords(e, position++, fragment));
  const Fragment result = product.fragmentD();
  if (inputs.size() > maxCollectiveWords || shape.k > 32 * factors.perByte)
    e.refuse("its shape is not implemented for its types");
  else if (fillsRegisters(e, result))
    writeFragment(e,
                  overWarp(e, multiplyMatrices, std::bit_cast<std::uint32_t>(product), inputs,
                           result.words()),
                  result);
}

/// The g and t of lane 4g + t.
std::pair<Value *, Value *> laneCoordinates(Emitter &e) {
  Value *lane = e.resize(e.machine.threadField(offsetof(ThreadState, laneid)), 64);
  return {e.ir.CreateLShr(lane, 2), e.ir.CreateAnd(lane, 3)};
}

Value *addressOf(Emitter &e, const Access &access) {
  if (!access.variable)
    return access.address;
  return e.ir.CreateAdd(e.machine.addressOf(*access.variable), e.constant(64, access.offset));
}

/// Where this lane's elements lie, for wmma.load and wmma.store. A run that is contiguous in memory
/// takes one access, unless its elements are doubles.
std::vector<Access> elementAccesses(Emitter &e, unsigned position, Fragment fragment,
                                    bool transposed, unsigned perByte = 1) {
  const bool rowsAreContiguous = (e.choose({"row", "col"}) == 0) != transposed;
  const Access start = e.access(position, e.space());
  Value *stride =
      e.operandCount() > 2
          ? e.ir.CreateLShr(e.resize(e.read(2, ptx::b32), 64), std::countr_zero(perByte))
          : e.constant(64, rowsAreContiguous ? fragment.columns : fragment.rows);
  Value *bytes = e.constant(64, bitsIn(fragment.element) / 8);
  Value *lineBytes = e.ir.CreateMul(stride, bytes);
  const auto advance = [&](Value *address, Value *rows, Value *columns) {
    return e.ir.CreateAdd(
        address, e.ir.CreateAdd(e.ir.CreateMul(rowsAreContiguous ? rows : columns, lineBytes),
                                e.ir.CreateMul(rowsAreContiguous ? columns : rows, bytes)));
  };
  const auto [g, t] = laneCoordinates(e);
  Value *first = advance(addressOf(e, start), g, e.ir.CreateMul(t, e.constant(64, fragment.run())));
  const unsigned step = rowsAreContiguous && fragment.element != Element::F64 ? fragment.run() : 1;
  std::vector<Access> accesses;
  for (unsigned i = 0; i < fragment.elements(); i += step)
    accesses.push_back({.space = start.space,
                        .address = advance(first, e.constant(64, fragment.row(i)),
                                           e.constant(64, fragment.column(i)))});
  return accesses;
}

// A warp makes the accesses of these instructions at one time, so its lanes meet before and after.

void loadFragment(Emitter &e) {
  enum { A, B, C };
  const unsigned role = e.choose({"a", "b", "c"});
  const Shape shape = shapeOf(e);
  const std::optional<Packing> packing = packingOf(e);
  const unsigned perByte = packing ? packing->perByte : 1;
  const Fragment fragment{role == B ? shape.n : shape.m, role == C ? shape.n : shape.k / perByte,
                          packing ? packing->a : elementOf(e, 0), role == C};
  if (!fillsRegisters(e, fragment))
    return;
  overWarp(e, converge);
  Values elements;
  const std::vector<Access> accesses = elementAccesses(e, 1, fragment, role == B, perByte);
  for (const Access &access : accesses)
    elements.append(e.machine.load(access, 32 * fragment.words() / accesses.size(), 1));
  overWarp(e, converge);
  writeFragment(e, elements, fragment);
}

void storeFragment(Emitter &e) {
  const Shape shape = shapeOf(e);
  const Fragment fragment{shape.m, shape.n, elementOf(e, 0), true};
  if (!fillsRegisters(e, fragment))
    return;
  const std::vector<Access> accesses = elementAccesses(e, 0, fragment, false);
  const Values elements =
      regroup(e, readWords(e, 1, fragment), 32 * fragment.words() / accesses.size());
  overWarp(e, converge);
  for (const auto &[access, element] : llvm::zip(accesses, elements))
    e.machine.store(access, {element});
  overWarp(e, converge);
}

void requireSquareOfHalves(Emitter &e) {
  e.ignore({"sync", "aligned"});
  e.choose({"m8n8"});
  e.choose({"b16"});
}

/// For ldmatrix and stmatrix: one word for each matrix, or two halves if it is transposed.
std::vector<Access> rowAccesses(Emitter &e, unsigned position, unsigned matrices, bool transposed) {
  requireSquareOfHalves(e);
  const Access row = e.access(position, e.space());
  const Values words = overWarp(e, shareRowAddresses, 2 * matrices + transposed,
                                e.split(addressOf(e, row), 2), 2 * matrices << transposed);
  const auto [g, t] = laneCoordinates(e);
  Value *offset = transposed ? e.ir.CreateShl(g, 1) : e.ir.CreateShl(t, 2);
  std::vector<Access> accesses;
  for (Value *address : regroup(e, words, 64))
    accesses.push_back({.space = row.space, .address = e.ir.CreateAdd(address, offset)});
  return accesses;
}

unsigned matrixCount(Emitter &e) { return 1 << e.choose({"x1", "x2", "x4"}); }

void loadMatrices(Emitter &e) {
  const bool transposed = e.has("trans");
  Values parts;
  for (const Access &access : rowAccesses(e, 1, matrixCount(e), transposed))
    parts.append(e.machine.load(access, 32 >> transposed, 1));
  overWarp(e, converge);
  e.writeVector(regroup(e, parts, 32));
}

void storeMatrices(Emitter &e) {
  const bool transposed = e.has("trans");
  const Values parts = regroup(e, e.readVector(1, ptx::b32, matrixCount(e)), 32 >> transposed);
  for (const auto &[access, part] : llvm::zip(rowAccesses(e, 0, matrixCount(e), transposed), parts))
    e.machine.store(access, {part});
  overWarp(e, converge);
}

void transposeMatrix(Emitter &e) {
  requireSquareOfHalves(e);
  const auto [g, t] = laneCoordinates(e);
  Value *firstSource = e.resize(e.ir.CreateAdd(e.ir.CreateShl(t, 3), e.ir.CreateLShr(g, 1)), 32);
  Value *shift = e.resize(e.ir.CreateShl(e.ir.CreateAnd(g, 1), 4), 32);
  Values halves;
  for (const unsigned row : {0, 1}) {
    Value *source = e.ir.CreateAdd(firstSource, e.constant(32, 4 * row));
    Value *word = overWarp(e, shuffle, unsigned(ShuffleMode::Index),
                           {e.read(1, ptx::b32), source, e.constant(32, 31)}, 1)
                      .front();
    halves.push_back(e.resize(e.ir.CreateLShr(word, shift), 16));
  }
  e.choose({"trans"});
  e.write(e.join(halves));
}

using enum Accepts;

constexpr Definition definitions[] = {
    {"mma", Anything, multiply},
    {"wmma.mma", Anything, multiply},
    {"wmma.load", Anything, loadFragment},
    {"wmma.store.d", Anything, storeFragment},
    {"ldmatrix", Anything, loadMatrices},
    {"stmatrix", Anything, storeMatrices},
    {"movmatrix", Anything, transposeMatrix},
};

} // namespace

Definitions matrixInstructions() { return definitions; }

} // namespace opencuda::vgpu::jit
