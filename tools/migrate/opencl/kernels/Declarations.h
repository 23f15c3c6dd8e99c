// Spells types and named constants, and collects the definitions that they need.
#pragma once

#include "tools/migrate/opencl/kernels/Names.h"
#include "tools/migrate/opencl/kernels/Pointers.h"

#include <map>

namespace opencuda::migrate::opencl {

/// Whether OpenCL's vector has CUDA's layout. Any other becomes a struct.
bool isNativeVector(const device::Type &type);

/// Whether its definition has other fields than its own, so that an initialiser must name them.
bool isPadded(const device::Record &record);

/// The attribute, after a space.
std::string alignedTo(uint64_t bytes);

class Declarations {
public:
  Declarations(const device::Module &module, FileNames &names) : module_(module), names_(names) {}

  /// `home` is where the variable itself lies. Without a name it is the type, as in a cast.
  std::string declare(const device::Type &type, llvm::ArrayRef<AddressSpace> spaces = {},
                      const std::string &name = "", AddressSpace home = AddressSpace::Private);
  /// A struct of the same size that a kernel may take, for the macro UNPACK.
  std::string bytesOf(const device::Record &record);
  /// Its macro; empty if the module has no such constant.
  std::string constant(llvm::StringRef name);
  std::string warpSize();

  /// Of all that has been asked for.
  std::string definitions() const;

private:
  std::string nameOf(const device::Type &type, llvm::ArrayRef<AddressSpace> spaces);
  std::string aliasOf(const std::string &alias, const std::string &meaning);
  std::string vectorName(const device::Type &type);
  std::string recordName(const device::Record &record, Spaces spaces);
  std::string fieldsOf(const device::Record &record, const Spaces &spaces);
  std::string lengthOf(const device::Type &array);

  const device::Module &module_;
  FileNames &names_;
  std::map<const device::Constant *, std::string> constants_;
  /// By the name that they would like to have.
  std::map<std::string, std::string> madeTypes_, aliasMeanings_;
  std::map<std::pair<const device::Record *, Spaces>, std::string> records_;
  std::string warpSize_, typedefs_, structs_;
  bool unpacks_ = false;
};

} // namespace opencuda::migrate::opencl
