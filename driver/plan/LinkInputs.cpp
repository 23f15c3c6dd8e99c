#include "driver/plan/LinkInputs.h"

#include "driver/support/Files.h"
#include "offload/abi/ChangedNames.h"
#include "offload/embed/HostModule.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/BinaryFormat/Magic.h>
#include <llvm/Object/Archive.h>
#include <llvm/Object/ObjectFile.h>
#include <llvm/Support/FileSystem.h>

namespace opencuda {
namespace {

using llvm::Error;
using llvm::StringRef;

std::set<std::string> entriesOf(const llvm::object::ObjectFile &object) {
  using llvm::expectedToOptional;
  std::set<std::string> names;
  for (const llvm::object::SymbolRef &symbol : object.symbols())
    if (const auto section = expectedToOptional(symbol.getSection()).value_or(object.section_end());
        section != object.section_end() &&
        expectedToOptional(section->getName()) == embed::entrySection &&
        expectedToOptional(symbol.getFlags()).value_or(0) & llvm::object::SymbolRef::SF_Global)
      names.emplace(expectedToOptional(symbol.getName()).value_or(""));
  return names;
}

class UnitReader {
public:
  /// Anything but ELF and archives, such as a linker script, holds no device code.
  Error read(llvm::MemoryBufferRef file) {
    if (llvm::identify_magic(file.getBuffer()) == llvm::file_magic::archive)
      return readArchive(file);
    return file.getBuffer().starts_with("\177ELF") ? readObject(file) : Error::success();
  }

  DeviceCode takeUnlinked() {
    for (embed::DeviceUnit &unit : units_)
      if (unit.model != image::Model::Cuda || !linked_.contains(unit.object))
        code_.units[unit.model].push_back(std::move(unit));
    return std::move(code_);
  }

private:
  Error readArchive(llvm::MemoryBufferRef file) {
    auto archive = llvm::object::Archive::create(file);
    if (!archive)
      return archive.takeError();
    Error walk = Error::success();
    for (const llvm::object::Archive::Child &child : (*archive)->children(walk)) {
      auto member = child.getMemoryBufferRef();
      if (Error error = member ? read(*member) : member.takeError())
        return joinErrors(std::move(error), std::move(walk));
    }
    return walk;
  }

  Error readObject(llvm::MemoryBufferRef file) {
    auto object = llvm::object::ObjectFile::createELFObjectFile(file);
    if (!object)
      return object.takeError();
    const size_t earlierUnits = units_.size();
    for (const llvm::object::SectionRef &section : (*object)->sections()) {
      const auto name = llvm::expectedToOptional(section.getName());
      if (name != embed::deviceUnitSection && name != embed::linkedObjectsSection &&
          name != embed::provisionalSection)
        continue;
      auto contents = section.getContents();
      if (Error error = contents ? readSection(*name, *contents) : contents.takeError())
        return error;
    }
    if (units_.size() > earlierUnits && (*object)->isRelocatableObject()) {
      const std::set<std::string> entries = entriesOf(**object);
      for (const embed::DeviceUnit &unit : llvm::drop_begin(units_, earlierUnits))
        code_.entries.try_emplace(unit.object, entries);
    }
    return Error::success();
  }

  Error readSection(StringRef name, StringRef contents) {
    if (name == embed::provisionalSection) {
      for (const StringRef line : llvm::split(contents, '\n'))
        if (const auto [group, objects] = line.ltrim('\0').split(' '); !group.empty()) {
          code_.provisionalGroups.emplace(group);
          for (const StringRef object : llvm::split(objects, ' '))
            code_.provisionalObjects.emplace(object);
        }
      return Error::success();
    }
    if (name == embed::linkedObjectsSection) {
      for (const StringRef line : llvm::split(contents, '\n'))
        linked_.emplace(line.ltrim('\0'));
      return Error::success();
    }
    auto units = embed::readDeviceUnits(contents);
    if (!units)
      return units.takeError();
    std::ranges::move(*units, std::back_inserter(units_));
    return Error::success();
  }

  std::vector<embed::DeviceUnit> units_;
  std::set<std::string> linked_;
  DeviceCode code_;
};

/// What cannot be read has none; the linker will say what is wrong with it.
void addCudaImports(llvm::MemoryBufferRef file, std::vector<StringRef> &names) {
  using llvm::expectedToOptional;
  const llvm::file_magic kind = llvm::identify_magic(file.getBuffer());
  if (kind == llvm::file_magic::archive) {
    Error walk = Error::success();
    if (const auto archive = expectedToOptional(llvm::object::Archive::create(file));
        archive && !(*archive)->isThin())
      for (const llvm::object::Archive::Child &child : (*archive)->children(walk))
        if (const auto member = expectedToOptional(child.getMemoryBufferRef()))
          addCudaImports(*member, names);
    return consumeError(std::move(walk));
  }
  if (kind != llvm::file_magic::elf_relocatable)
    return;
  if (const auto object = expectedToOptional(llvm::object::ObjectFile::createELFObjectFile(file)))
    for (const llvm::object::SymbolRef &symbol : (*object)->symbols())
      if (const auto name = expectedToOptional(symbol.getName());
          name && name->starts_with("cuda") &&
          expectedToOptional(symbol.getFlags()).value_or(0) & llvm::object::SymbolRef::SF_Undefined)
        names.push_back(*name);
}

std::vector<StringRef> linkValues(const Invocation &invocation, StringRef flag) {
  std::vector<StringRef> values;
  bool follows = false;
  for (const Invocation::LinkItem &item : invocation.linkLine) {
    StringRef text = item.text;
    if ((follows || text.consume_front(flag)) && !text.empty())
      values.push_back(text);
    follows = item.text == flag;
  }
  return values;
}

} // namespace

std::vector<std::string> staticInputs(const Invocation &invocation) {
  std::vector<std::string> paths = invocation.linkFiles;
  for (const StringRef library : linkValues(invocation, "-l"))
    for (const StringRef folder : linkValues(invocation, "-L"))
      if (std::string path = joinPath(folder, "lib" + library + ".a");
          llvm::sys::fs::exists(path)) {
        paths.push_back(std::move(path));
        break;
      }
  return paths;
}

llvm::Expected<DeviceCode> readDeviceCode(llvm::ArrayRef<std::string> paths) {
  UnitReader reader;
  for (const std::string &path : paths) {
    const auto file = llvm::MemoryBuffer::getFile(path, false, /*RequiresNullTerminator=*/false);
    if (Error error = file ? reader.read(**file) : llvm::errorCodeToError(file.getError()))
      return llvm::createFileError(path, std::move(error));
  }
  return reader.takeUnlinked();
}

bool needsCuda12Meanings(llvm::ArrayRef<std::string> paths) {
  return any_of(paths, [](const std::string &path) {
    std::vector<StringRef> names;
    const auto file = llvm::MemoryBuffer::getFile(path, false, /*RequiresNullTerminator=*/false);
    if (file)
      addCudaImports(**file, names);
    return any_of(names, cudart::changedInCuda13) && any_of(names, cudart::onlyInCuda12);
  });
}

} // namespace opencuda
