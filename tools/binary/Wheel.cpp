#include "tools/binary/Wheel.h"

#include "driver/support/Errors.h"
#include "tools/binary/DeviceSections.h"
#include "tools/binary/Names.h"

#include <llvm/Support/MathExtras.h>

#include <zip.h>

namespace opencuda::binary {
namespace {

using llvm::Error;
using llvm::StringRef;
using Zip = std::unique_ptr<zip_t, decltype(&zip_discard)>;
using ZipFile = std::unique_ptr<zip_file_t, decltype(&zip_fclose)>;
using Buffer = std::unique_ptr<llvm::MemoryBuffer>;

constexpr std::uint64_t mostUnpackedGiB = 16;
constexpr size_t magicBytes = 8;

llvm::Expected<Zip> open(StringRef bytes) {
  zip_error_t error;
  zip_error_init(&error);
  zip_source_t *source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, &error);
  if (zip_t *zip = source ? zip_open_from_source(source, ZIP_RDONLY, &error) : nullptr)
    return Zip(zip, zip_discard);
  zip_source_free(source);
  const std::string cause = zip_error_strerror(&error);
  zip_error_fini(&error);
  return damaged("the wheel", bytes.size(),
                 "it does not end in a list of its members (" + cause + ")");
}

/// Null if the member is of no interest.
llvm::Expected<Buffer> unpack(zip_t *zip, const zip_stat_t &member) {
  const ZipFile file(zip_fopen_index(zip, member.index, 0), zip_fclose);
  if (!file)
    return failure(zip_strerror(zip));
  char start[magicBytes];
  const zip_int64_t first = zip_fread(file.get(), start, sizeof(start));
  if (first < 0)
    return damaged("it", 0, zip_file_strerror(file.get()));
  if (member.size < magicBytes || !mayHoldDeviceCode(member.name, StringRef(start, first)))
    return nullptr;

  auto buffer = llvm::WritableMemoryBuffer::getNewUninitMemBuffer(member.size, member.name);
  if (!buffer)
    return failure("there is no memory for its " + llvm::Twine(member.size) + " bytes");
  std::memcpy(buffer->getBufferStart(), start, first);
  // In steps, so that an error has an offset. Reading past the end has the checksum checked.
  constexpr std::uint64_t step = 1 << 20;
  for (std::uint64_t done = first;;) {
    const std::uint64_t left = member.size - done;
    const zip_int64_t count =
        left ? zip_fread(file.get(), buffer->getBufferStart() + done, std::min(left, step))
             : zip_fread(file.get(), start, 1);
    if (count < 0)
      return damaged("it", done, zip_file_strerror(file.get()));
    if ((count == 0) != (left == 0))
      return damaged("it", done, "its size is not the one listed");
    if (count == 0)
      return buffer;
    done += count;
  }
}

} // namespace

bool isZip(StringRef start) { return start.starts_with("PK\3\4"); }

Error readWheel(StringRef bytes, std::uint64_t &unpackedBytes,
                llvm::function_ref<Error(Buffer)> visit) {
  auto zip = open(bytes);
  if (!zip)
    return zip.takeError();
  std::vector<zip_stat_t> members(zip_get_num_entries(zip->get(), 0));
  for (const auto &[index, member] : llvm::enumerate(members)) {
    if (zip_stat_index(zip->get(), index, 0, &member) != 0)
      return failure(zip_strerror(zip->get()));
    unpackedBytes = llvm::SaturatingAdd<std::uint64_t>(unpackedBytes, member.size);
  }
  if (unpackedBytes > mostUnpackedGiB << 30)
    return failure("the wheel claims " + llvm::Twine(unpackedBytes) +
                   " bytes once decompressed, and the limit is " + llvm::Twine(mostUnpackedGiB) +
                   " GiB");
  for (const zip_stat_t &member : members) {
    auto buffer = unpack(zip->get(), member);
    if (!buffer)
      return failure(printable(member.name) + ": " + toString(buffer.takeError()));
    if (*buffer)
      if (Error error = visit(std::move(*buffer)))
        return error;
  }
  return Error::success();
}

} // namespace opencuda::binary
