#include "offload/image/Compression.h"

#include <lz4.h>
#include <zstd.h>

#include <memory>

namespace opencuda::image {
namespace {

/// No stream of each format expands by more.
constexpr std::uint64_t lz4Ratio = 255;
constexpr std::uint64_t zstdRatio = ZSTD_BLOCKSIZE_MAX / 4;

Failure wrongSize() { return {"does not decompress to the size in its header"}; }

Result<std::string> decompressZstd(std::string_view stored, std::uint64_t size) {
  if (const auto frameSize = ZSTD_getFrameContentSize(stored.data(), stored.size());
      frameSize != size && frameSize != ZSTD_CONTENTSIZE_UNKNOWN)
    return wrongSize();
  std::string plain(size, '\0');
  const size_t written = ZSTD_decompress(plain.data(), size, stored.data(), stored.size());
  if (ZSTD_isError(written))
    return Failure{std::string("does not decompress: ") + ZSTD_getErrorName(written)};
  if (written != size)
    return wrongSize();
  return plain;
}

Result<std::string> decompressLz4(std::string_view stored, std::uint64_t size) {
  if (stored.size() > LZ4_MAX_INPUT_SIZE)
    return wrongSize();
  std::string plain(size, '\0');
  const int written = LZ4_decompress_safe(stored.data(), plain.data(),
                                          static_cast<int>(stored.size()), static_cast<int>(size));
  if (written < 0)
    return Failure{"does not decompress: its LZ4 stream is malformed"};
  if (static_cast<std::uint64_t>(written) != size)
    return wrongSize();
  return plain;
}

std::string compressZstd(std::string_view plain) {
  const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(),
                                                                     ZSTD_freeCCtx);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  std::string packed(ZSTD_compressBound(plain.size()), '\0');
  packed.resize(
      ZSTD_compress2(context.get(), packed.data(), packed.size(), plain.data(), plain.size()));
  return packed;
}

std::string compressLz4(std::string_view plain) {
  const int bound = LZ4_compressBound(static_cast<int>(plain.size()));
  std::string packed(bound, '\0');
  packed.resize(
      LZ4_compress_default(plain.data(), packed.data(), static_cast<int>(plain.size()), bound));
  return packed;
}

} // namespace

std::optional<Failure> checkPlainSize(const Image &image) {
  if (image.compression == Compression::None)
    return std::nullopt;
  const auto claims = [&](const std::string &objection) {
    return Failure{"claims " + std::to_string(image.size) + " bytes once decompressed, " +
                   objection};
  };
  if (image.size > mostImageBytes)
    return claims("and the limit is " + std::to_string(mostImageBytes));
  const std::uint64_t ratio = image.compression == Compression::Lz4 ? lz4Ratio : zstdRatio;
  if (image.size > ratio * image.stored.size())
    return claims("which " + std::to_string(image.stored.size()) + " cannot give");
  return std::nullopt;
}

Result<std::string> decompress(const Image &image) {
  if (image.compression == Compression::None)
    return std::string(image.stored);
  if (const auto refusal = checkPlainSize(image))
    return *refusal;
  return image.compression == Compression::Zstd ? decompressZstd(image.stored, image.size)
                                                : decompressLz4(image.stored, image.size);
}

std::string compress(Compression compression, std::string_view plain) {
  if (compression == Compression::None)
    return std::string(plain);
  return compression == Compression::Zstd ? compressZstd(plain) : compressLz4(plain);
}

} // namespace opencuda::image
