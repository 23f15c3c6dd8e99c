#include "runtime/vgpu/jit/host/Texture.h"

#include "runtime/vgpu/jit/host/FloatMath.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <cstring>

namespace opencuda::vgpu::jit {
namespace {

using Texel = std::array<std::uint32_t, 4>;
using Index = std::array<std::int64_t, 3>;
using Point = std::array<float, 3>;

constexpr std::uint64_t handleCount = 1 << 20;
/// Handle 0 stays null.
const Texture *slots[handleCount];
constinit std::uint64_t lastHandle = 0;

std::atomic_ref<const Texture *> published(std::uint64_t handle) {
  return std::atomic_ref(slots[handle]);
}

float asFloat(std::uint32_t bits) { return std::bit_cast<float>(bits); }
std::uint32_t asBits(float value) { return std::bit_cast<std::uint32_t>(value); }

float fromSrgb(float value) {
  return value <= 0.04045F ? value / 12.92F : std::pow((value + 0.055F) / 1.055F, 2.4F);
}

std::uint32_t decode(const Texture &texture, std::uint32_t stored, unsigned channel) {
  const unsigned bits = 8 * texture.format.channelBytes;
  if (bits == 32)
    return stored;
  if (texture.format.kind == Channel::Float)
    return asBits(float(decodeFloat(stored, {.exponentBits = 5, .fractionBits = 10})));
  const bool isSigned = texture.format.kind == Channel::Signed;
  const std::int32_t value =
      isSigned ? std::int32_t(stored << (32 - bits)) >> (32 - bits) : std::int32_t(stored);
  if (!texture.normalizedValues)
    return value;
  const float unit = std::max(float(value) / float((1 << (bits - isSigned)) - 1), -1.0F);
  return asBits(texture.srgb && channel < 3 ? fromSrgb(unit) : unit);
}

bool isInside(const Image &image, const Index &index) {
  for (unsigned axis = 0; axis < 3; ++axis)
    if (index[axis] < 0 || index[axis] >= image.size[axis])
      return false;
  return true;
}

Texel readTexel(const Texture &texture, const Image &image, const Index &index) {
  if (!isInside(image, index))
    return texture.border;
  const TexelFormat &format = texture.format;
  const std::byte *bytes =
      image.data + image.rowOffset(index[1], index[2]) + index[0] * format.bytes();
  Texel texel = {};
  for (unsigned channel = 0; channel < format.channels; ++channel, bytes += format.channelBytes) {
    std::uint32_t stored = 0;
    std::memcpy(&stored, bytes, format.channelBytes);
    texel[channel] = decode(texture, stored, channel);
  }
  return texel;
}

/// Leaves the index outside where the border shows.
std::int64_t applyMode(AddressMode mode, std::int64_t index, std::int64_t size) {
  if (mode == AddressMode::Border || (index >= 0 && index < size))
    return index;
  if (mode == AddressMode::Clamp)
    return index < 0 ? 0 : size - 1;
  const std::int64_t period = mode == AddressMode::Wrap ? size : 2 * size;
  const std::int64_t phase = (index % period + period) % period;
  return phase < size ? phase : period - 1 - phase;
}

/// Weights have eight bits of fraction.
double quantize(double weight) { return std::floor(weight * 256 + 0.5) / 256; }

/// Where an instruction reads, in any level.
struct Site {
  unsigned axes;
  bool normalized;
  Point point;
  /// Unless `axes` is 3.
  std::int64_t slice;
};

/// The nearest texel, or the corners of the cell of texel centres around a site.
class Footprint {
public:
  Footprint(const Texture &texture, const Image &image, const Site &site, bool between)
      : texture_(texture), image_(image), axes_(site.axes) {
    constexpr double far = 0x1p60;
    sides_[0] = sides_[1] = {0, 0, std::min(site.slice, image.size[2] - 1)};
    for (unsigned axis = 0; axis < axes_; ++axis) {
      const std::int64_t size = image.size[axis];
      const float scaled = site.point[axis] * (site.normalized ? float(size) : 1);
      const double position =
          std::clamp<double>(std::isnan(scaled) ? 0 : scaled, -far, far) - (between ? 0.5 : 0);
      const double first = std::floor(position);
      weights_[axis] = quantize(position - first);
      for (const int side : {0, 1})
        sides_[side][axis] =
            applyMode(texture.addressModes[axis], std::int64_t(first) + side, size);
    }
  }

  /// Bit n of `number` picks the far side along axis n.
  Texel corner(unsigned number) const {
    return readTexel(texture_, image_,
                     {sides_[number & 1][0], sides_[number >> 1 & 1][1], sides_[number >> 2][2]});
  }

  Texel blend() const {
    std::array<double, 4> sums = {};
    for (unsigned number = 0; number < 1U << axes_; ++number) {
      double weight = 1;
      for (unsigned axis = 0; axis < axes_; ++axis)
        weight *= number >> axis & 1 ? weights_[axis] : 1 - weights_[axis];
      if (weight == 0)
        continue;
      const Texel texel = corner(number);
      for (unsigned channel = 0; channel < 4; ++channel)
        sums[channel] += weight * asFloat(texel[channel]);
    }
    Texel blended;
    std::ranges::transform(sums, blended.begin(), [](double sum) { return asBits(float(sum)); });
    return blended;
  }

private:
  const Texture &texture_;
  const Image &image_;
  unsigned axes_;
  Index sides_[2];
  std::array<double, 3> weights_ = {};
};

Site siteOnCube(const Point &direction, std::int64_t layer) {
  const auto [x, y, z] = direction;
  const Point lengths = {std::abs(x), std::abs(y), std::abs(z)};
  const unsigned axis = lengths[0] > lengths[1] && lengths[0] > lengths[2] ? 0
                        : lengths[1] > lengths[2]                          ? 1
                                                                           : 2;
  const unsigned face = 2 * axis + (direction[axis] < 0);
  const float onFaces[6][2] = {{-z, -y}, {z, -y}, {x, z}, {x, -z}, {x, -y}, {-x, -y}};
  const auto scale = [&](float along) { return (along / lengths[axis] + 1) / 2; };
  return {2, true, {scale(onFaces[face][0]), scale(onFaces[face][1])}, 6 * layer + face};
}

Texel sampleLevel(const Texture &texture, const Site &site, std::size_t level) {
  const Footprint footprint(texture, texture.levels[level], site, texture.blendsTexels);
  return texture.blendsTexels ? footprint.blend() : footprint.corner(0);
}

Texel sample(const Texture &texture, const Site &site, float wanted) {
  if (texture.levels.size() == 1)
    return sampleLevel(texture, site, 0);
  const auto bound = [](float value, float least, float most) {
    return std::fmin(std::fmax(value, least), most);
  };
  const float level =
      bound(bound(wanted + texture.levelBias, texture.leastLevel, texture.greatestLevel), 0,
            float(texture.levels.size() - 1));
  if (!texture.blendsLevels)
    return sampleLevel(texture, site, std::lround(level));
  const auto finer = std::size_t(level);
  Texel texel = sampleLevel(texture, site, finer);
  if (const double weight = quantize(level - float(finer)); weight > 0) {
    const Texel coarser = sampleLevel(texture, site, finer + 1);
    for (unsigned channel = 0; channel < 4; ++channel)
      texel[channel] = asBits(
          float((1 - weight) * asFloat(texel[channel]) + weight * asFloat(coarser[channel])));
  }
  return texel;
}

/// Anticlockwise from the lower left, where y grows downwards.
Texel gather(const Texture &texture, const Site &site, unsigned channel) {
  const Footprint footprint(texture, texture.levels.front(), site, true);
  return {footprint.corner(2)[channel], footprint.corner(3)[channel], footprint.corner(1)[channel],
          footprint.corner(0)[channel]};
}

/// The commonest read by far, at a fraction of the general cost: one texel of 32-bit channels,
/// inside the only level. Gives nothing for any other.
std::optional<Texel> fetchDirectly(const Texture &texture, TextureForm form, const Point &point) {
  if (form.layered || form.cube || form.gathers || form.integerCoordinates ||
      texture.format.channelBytes != 4 || texture.levels.size() != 1)
    return std::nullopt;
  const Image &image = texture.levels.front();
  Index index = {};
  for (unsigned axis = 0; axis < form.axes; ++axis) {
    const auto size = float(image.size[axis]);
    const float position = texture.normalizedCoordinates ? point[axis] * size : point[axis];
    if (!(position >= 0 && position < size))
      return std::nullopt;
    index[axis] = std::int64_t(position);
    if (index[axis] >= image.size[axis] ||
        (texture.blendsTexels && position - float(index[axis]) != 0.5F))
      return std::nullopt;
  }
  const std::byte *bytes =
      image.data + image.rowOffset(index[1], index[2]) + index[0] * texture.format.bytes();
  const auto channel = [&](unsigned number) {
    std::uint32_t stored = 0;
    if (number < texture.format.channels)
      std::memcpy(&stored, bytes + number * sizeof stored, sizeof stored);
    // A blend is a sum, which has no negative zero.
    return texture.blendsTexels ? asBits(asFloat(stored) + 0.0F) : stored;
  };
  return Texel{channel(0), channel(1), channel(2), channel(3)};
}

[[gnu::noinline]] Texel fetch(const Texture &texture, TextureForm form, std::int64_t layer,
                              const std::array<std::uint32_t, 3> &at, float level) {
  const Image &image = texture.levels.front();
  layer = std::min(layer, image.size[2] / (form.cube ? 6 : 1) - 1);
  if (form.integerCoordinates) {
    const Index index = {std::int32_t(at[0]), std::int32_t(at[1]), std::int32_t(at[2]) + layer};
    return isInside(image, index) ? readTexel(texture, image, index) : Texel();
  }
  const auto point = std::bit_cast<Point>(at);
  const Site site = form.cube ? siteOnCube(point, layer)
                              : Site{form.axes, texture.normalizedCoordinates, point, layer};
  return form.gathers ? gather(texture, site, form.gatheredChannel) : sample(texture, site, level);
}

} // namespace

std::optional<std::uint64_t> publishTexture(const Texture &texture) {
  // Going round keeps a destroyed object's handle invalid for as long as can be.
  for (std::uint64_t tries = 0; tries < handleCount; ++tries) {
    lastHandle = lastHandle % (handleCount - 1) + 1;
    if (!published(lastHandle)) {
      published(lastHandle) = &texture;
      return lastHandle;
    }
  }
  return std::nullopt;
}

void withdrawTexture(std::uint64_t handle) { published(handle) = nullptr; }

std::uint32_t textureSuits(std::uint64_t handle, std::uint32_t formBits) {
  const auto form = std::bit_cast<TextureForm>(formBits);
  const Texture *texture = handle < handleCount ? published(handle).load() : nullptr;
  return texture && texture->isSurface == form.surface &&
         (form.surface || texture->isCube == form.cube);
}

unsigned __int128 fetchTexture(std::uint64_t handle, std::uint32_t form, std::uint32_t layer,
                               std::uint32_t x, std::uint32_t y, std::uint32_t z, float level) {
  const Texture &texture = *published(handle);
  const auto asked = std::bit_cast<TextureForm>(form);
  if (const auto texel = fetchDirectly(texture, asked, {asFloat(x), asFloat(y), asFloat(z)}))
    return std::bit_cast<unsigned __int128>(*texel);
  return std::bit_cast<unsigned __int128>(fetch(texture, asked, layer, {x, y, z}, level));
}

float levelForStep(std::uint64_t handle, float dx, float dy, float dz) {
  const auto &size = published(handle).load()->levels.front().size;
  return std::log2(std::hypot(dx * float(size[0]), dy * float(size[1]), dz * float(size[2])));
}

std::uint64_t surfaceAddress(std::uint64_t handle, std::uint32_t formBits, std::int32_t x,
                             std::int32_t y, std::int32_t z) {
  const auto form = std::bit_cast<TextureForm>(formBits);
  const Texture &surface = *published(handle);
  const Image &image = surface.levels.front();
  const std::int64_t accesses = image.size[0] * surface.format.bytes() / form.accessBytes;
  const Index last = {(accesses - 1) * form.accessBytes, image.size[1] - 1, image.size[2] - 1};
  const Index wanted = {x, y, z};
  Index index;
  for (unsigned axis = 0; axis < 3; ++axis)
    index[axis] = std::min(std::max<std::int64_t>(wanted[axis], 0), last[axis]);
  if (accesses == 0 || (index != wanted && form.boundary != Boundary::Clamp))
    return 0;
  return image.address + image.rowOffset(index[1], index[2]) + index[0];
}

} // namespace opencuda::vgpu::jit
