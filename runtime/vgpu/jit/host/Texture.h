// Texture and surface objects, and the reads that compiled kernels make of them. The arithmetic is
// that of the programming guide's chapter on texture fetching.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace opencuda::vgpu::jit {

enum class Channel { Unsigned, Signed, Float };

struct TexelFormat {
  Channel kind = Channel::Unsigned;
  unsigned channelBytes = 1;
  unsigned channels = 1;

  unsigned bytes() const { return channelBytes * channels; }
};

/// Rows of texels. Layers and the faces of a cube are slices.
struct Image {
  /// Where kernels and where the host find the first texel.
  std::uint64_t address = 0;
  const std::byte *data = nullptr;
  std::array<std::int64_t, 3> size = {1, 1, 1};
  std::size_t pitch = 0;

  std::size_t rowOffset(std::int64_t y, std::int64_t z) const { return (z * size[1] + y) * pitch; }
};

/// In the Driver API's order.
enum class AddressMode { Wrap, Clamp, Mirror, Border };

/// What a texture object or a surface object stands for.
struct Texture {
  bool isSurface = false;
  bool isCube = false;
  TexelFormat format;
  /// The largest first.
  std::vector<Image> levels;

  std::array<AddressMode, 3> addressModes = {};
  std::array<std::uint32_t, 4> border = {};
  bool normalizedCoordinates = false;
  /// Integers are read as floats from 0 or -1 to 1.
  bool normalizedValues = false;
  bool srgb = false;
  bool blendsTexels = false;
  bool blendsLevels = false;
  float levelBias = 0;
  float leastLevel = 0;
  float greatestLevel = 0;
};

/// Gives the handle that kernels reach `texture` by, until it is withdrawn; nothing if too many
/// exist. Callers of these two take turns.
std::optional<std::uint64_t> publishTexture(const Texture &texture);
void withdrawTexture(std::uint64_t handle);

enum class Boundary : unsigned { Trap, Clamp, Zero };

/// What an instruction asks for, as one word.
struct TextureForm {
  unsigned axes : 2, layered : 1, cube : 1, surface : 1;
  unsigned integerCoordinates : 1;
  /// tld4 takes one channel of four texels.
  unsigned gathers : 1, gatheredChannel : 2;
  Boundary boundary : 2;
  unsigned accessBytes : 21;
};

// What kernels call. `form` is a TextureForm, and a coordinate is the bits of a float or an int.

/// The others may be called only if this gives 1.
std::uint32_t textureSuits(std::uint64_t handle, std::uint32_t form);

/// The first of the four results is in the lowest bits.
unsigned __int128 fetchTexture(std::uint64_t handle, std::uint32_t form, std::uint32_t layer,
                               std::uint32_t x, std::uint32_t y, std::uint32_t z, float level);

/// The level whose texels are as far apart as that step of the coordinates.
float levelForStep(std::uint64_t handle, float dx, float dy, float dz);

/// `x` counts bytes. Gives 0 if the place is outside the surface and the form does not clamp.
std::uint64_t surfaceAddress(std::uint64_t handle, std::uint32_t form, std::int32_t x,
                             std::int32_t y, std::int32_t z);

} // namespace opencuda::vgpu::jit
