#include "tools/migrate/opencl/kernels/Declarations.h"

#include "tools/migrate/opencl/kernels/Layout.h"
#include "tools/migrate/opencl/kernels/Literals.h"
#include "tools/migrate/opencl/warps/Intrinsics.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Regex.h>

namespace opencuda::migrate::opencl {
namespace {

using namespace device;

constexpr llvm::StringRef Unpack = R"(
// A kernel cannot take a struct that holds a pointer or a bool, so it takes the struct's bytes.
#define UNPACK(Type, bytes) ((union { Type##_bytes from; Type to; }){bytes}).to
)";

std::string scalarName(const Type &type) {
  constexpr llvm::StringRef Integers[] = {"char", "short", "int", "long"};
  switch (type.kind) {
  case Type::Kind::Bool:
    return "bool";
  case Type::Kind::Integer:
    return (type.isSigned ? "" : "u") + Integers[llvm::Log2_32(type.bits / 8)].str();
  case Type::Kind::Half:
    return HalfStorage.str();
  case Type::Kind::Float:
    return type.bits == 32 ? "float" : "double";
  default:
    return "void";
  }
}

/// The bytes that must be added before each field, and after the last, for CUDA's layout.
std::vector<uint64_t> paddingOf(const Record &record) {
  std::vector<uint64_t> padding;
  uint64_t end = 0;
  for (const Record::Field &field : record.fields) {
    const bool isLate = field.offset > llvm::alignTo(end, alignmentOf(field.type));
    padding.push_back(isLate ? field.offset - end : 0);
    end = std::max(end, field.offset + sizeOf(field.type));
  }
  const bool isShort = llvm::alignTo(end, record.alignment) < record.size;
  padding.push_back(isShort ? record.size - (record.isUnion ? 0 : end) : 0);
  return padding;
}

std::string attributesOf(const Record &record) {
  uint64_t natural = 1;
  for (const Record::Field &field : record.fields)
    natural = std::max(natural, alignmentOf(field.type));
  return record.alignment > natural ? alignedTo(record.alignment) : "";
}

/// C has no constructor that could set a const field, and no size_t in a kernel's arguments.
Type asField(Type type) {
  type.isConst = false;
  if (type.alias == "size_t")
    type.alias.clear();
  if (isArray(type))
    type.inner = {asField(type.element())};
  return type;
}

} // namespace

bool isNativeVector(const Type &type) {
  return type.kind == Type::Kind::Vector && type.length % 2 == 0 &&
         sizeOf(type) == alignmentOf(type);
}

bool isPadded(const Record &record) {
  return llvm::any_of(llvm::drop_end(paddingOf(record)), std::identity());
}

std::string alignedTo(uint64_t bytes) {
  return llvm::formatv(" __attribute__((aligned({0})))", bytes);
}

std::string Declarations::declare(const Type &type, llvm::ArrayRef<AddressSpace> spaces,
                                  const std::string &name, AddressSpace home) {
  if (isArray(type)) {
    Type element = type.element();
    element.isConst |= type.isConst;
    element.isVolatile |= type.isVolatile;
    const std::string array = name.starts_with('*') ? "(" + name + ")" : name;
    return declare(element, spaces, array + "[" + lengthOf(type) + "]", home);
  }
  std::string qualifiers;
  if (home != AddressSpace::Private)
    qualifiers = "__" + opencl::nameOf(home).str() + " ";
  if (type.isConst && home != AddressSpace::Constant)
    qualifiers += "const ";
  if (type.isVolatile)
    qualifiers += "volatile ";
  if (!isPointer(type))
    return qualifiers + nameOf(type, spaces) + (name.empty() ? "" : " " + name);
  const AddressSpace target = spaces.empty() ? AddressSpace::Global : spaces.consume_front();
  return declare(type.element(), spaces, "*" + qualifiers + name, target);
}

std::string Declarations::nameOf(const Type &type, llvm::ArrayRef<AddressSpace> spaces) {
  if (type.record)
    return recordName(*type.record, spaces);
  const bool isVector = type.kind == Type::Kind::Vector;
  const std::string meaning = isVector ? vectorName(type) : scalarName(type);
  if ((isVector ? type.element() : type).kind == Type::Kind::Half)
    return aliasOf(isVector ? "half2_bits" : "half_bits", meaning);
  return aliasOf(type.alias, meaning);
}

/// A typedef of the user's stays for the first type that it is seen to mean.
std::string Declarations::aliasOf(const std::string &alias, const std::string &meaning) {
  static const llvm::Regex identifier("^[A-Za-z][A-Za-z0-9_]*$");
  static const llvm::Regex standard("^(u?int.*_t|clock_t|dim3|u?longlong[1-4]|.*4_16a)$");
  if (alias == "size_t" && meaning == "ulong")
    return alias;
  if (meaning == "void" || meaning == "bool" || !identifier.match(alias) || standard.match(alias) ||
      isReserved(alias))
    return meaning;
  const auto [first, isNew] = aliasMeanings_.try_emplace(alias, meaning);
  if (isNew) {
    madeTypes_[alias] = names_.claimEverywhere(alias);
    typedefs_ += "typedef " + meaning + " " + madeTypes_[alias] + ";\n";
  }
  return first->second == meaning ? madeTypes_[alias] : meaning;
}

std::string Declarations::vectorName(const Type &type) {
  const std::string element = scalarName(type.element());
  std::string native = element + std::to_string(type.length);
  if (isNativeVector(type))
    return native;
  std::string &name = madeTypes_["packed_" + native];
  if (name.empty()) {
    name = names_.claimEverywhere("packed_" + native);
    typedefs_ +=
        llvm::formatv("\n// With the size and alignment of CUDA's {0}.\ntypedef struct{1} {{\n{2} "
                      "{3};\n} {4};\n\n",
                      native, type.length == 4 ? alignedTo(16) : "", element,
                      llvm::StringRef("x, y, z, w").take_front(3 * type.length - 2), name);
  }
  return name;
}

/// A struct is defined once for each combination of spaces that its pointers have.
std::string Declarations::recordName(const Record &record, Spaces spaces) {
  spaces.resize(countPointers(recordType(record)), AddressSpace::Global);
  const bool isFirst =
      llvm::none_of(records_, [&](const auto &each) { return each.first.first == &record; });
  std::string &name = records_[{&record, spaces}];
  if (!name.empty())
    return name;
  std::string suffix;
  for (const AddressSpace space : spaces)
    suffix += "_" + opencl::nameOf(space).str();
  name = isFirst ? names_.claim(record.name) : names_.claimEverywhere(record.name + suffix);

  const std::string keyword = record.isUnion ? "union" : "struct";
  const bool isNamedEarly = isRecursive(record);
  if (isNamedEarly)
    typedefs_ += llvm::formatv("typedef {0} {1} {1};\n", keyword, name);
  const std::string definition = llvm::formatv(
      false, isNamedEarly ? "{0}{1} {2} {{\n{3}};\n" : "typedef {0}{1} {{\n{3}} {2};\n", keyword,
      attributesOf(record), name, fieldsOf(record, spaces));
  structs_ += "\n" + withComments(isFirst ? record.comments : Comments(), definition);
  return name;
}

std::string Declarations::fieldsOf(const Record &record, const Spaces &spaces) {
  if (record.fields.empty())
    return record.size > 1 ? llvm::formatv("char unused[{0}];\n", record.size).str()
                           : "char unused;\n";
  std::string text;
  for (const auto [index, bytes] : llvm::enumerate(paddingOf(record))) {
    if (bytes)
      text += llvm::formatv("char padding_{0}[{1}];\n", index, bytes);
    if (index == record.fields.size())
      break;
    const Record::Field &field = record.fields[index];
    text += withComments(
        field.comments,
        declare(asField(field.type), partOf(spaces, record, field), fieldName(field.name)) + ";\n");
  }
  return text;
}

std::string Declarations::bytesOf(const Record &record) {
  const std::string wanted = recordName(record, {}) + "_bytes";
  std::string &name = madeTypes_[wanted];
  if (name.empty()) {
    name = names_.claim(wanted);
    const uint64_t word = std::min<uint64_t>(record.alignment, 8);
    structs_ += llvm::formatv("\ntypedef struct {{\n{0} words[{1}];\n} {2};\n",
                              scalarName(unsignedType(word * 8)), record.size / word, name);
    unpacks_ = true;
  }
  return name;
}

std::string Declarations::lengthOf(const Type &array) {
  const bool isSpelt = !array.lengthSpelling.empty() &&
                       llvm::all_of(identifiersIn(array.lengthSpelling),
                                    [&](llvm::StringRef name) { return constant(name) == name; });
  return isSpelt ? array.lengthSpelling : array.length ? std::to_string(array.length) : "";
}

std::string Declarations::constant(llvm::StringRef name) {
  const auto found = std::ranges::find(module_.constants, name, &Constant::name);
  if (found == module_.constants.end())
    return "";
  if (found->place.empty() && isStandardConstant(name))
    return name.str();
  std::string &macro = constants_[&*found];
  if (macro.empty())
    macro = names_.claimEverywhere(name);
  return macro;
}

std::string Declarations::warpSize() {
  if (warpSize_.empty())
    warpSize_ = names_.claimEverywhere("warpSize");
  return warpSize_;
}

std::string Declarations::definitions() const {
  std::vector<const Constant *> used;
  for (const Constant &constant : module_.constants)
    if (constants_.contains(&constant))
      used.push_back(&constant);
  std::ranges::sort(used, {}, sourceOrder);
  std::string text = warpSize_.empty() ? "" : "#define " + warpSize_ + " 32\n";
  for (const Constant *constant : used) {
    const std::string value = spellLiteral(constant->value);
    text += withComments(constant->comments,
                         "#define " + constants_.at(constant) + " " +
                             (value.starts_with('-') ? "(" + value + ")" : value) + "\n");
  }
  return text + "\n" + typedefs_ + structs_ + (unpacks_ ? Unpack.str() : "");
}

} // namespace opencuda::migrate::opencl
