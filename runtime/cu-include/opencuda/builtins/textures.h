// Texture fetches. All go through one statement of assembly, whose text names the operands that it
// needs: %6 is the layer, %7 to %9 the coordinates, %10 the level, and the rest the gradients.
#pragma once

#include <opencuda/builtins/texel.h>

namespace __opencuda {

#define __OPENCUDA_GEOMETRY(Name, suffix, coordinates, slopes)                                     \
  struct Name {                                                                                    \
    static constexpr const char *name() { return suffix; }                                         \
    static constexpr const char *place() { return coordinates; }                                   \
    static constexpr const char *gradients() { return slopes; }                                    \
  };
#define __OPENCUDA_SLOPES_1 ", {%11}, {%14}"
#define __OPENCUDA_SLOPES_2 ", {%11, %12}, {%14, %15}"
#define __OPENCUDA_SLOPES_3 ", {%11, %12, %13, %13}, {%14, %15, %16, %16}"
__OPENCUDA_GEOMETRY(Buffer, ".1d", "%7", "")
__OPENCUDA_GEOMETRY(Line, ".1d", "%7", __OPENCUDA_SLOPES_1)
__OPENCUDA_GEOMETRY(Lines, ".a1d", "%6, %7", __OPENCUDA_SLOPES_1)
__OPENCUDA_GEOMETRY(Plane, ".2d", "%7, %8", __OPENCUDA_SLOPES_2)
__OPENCUDA_GEOMETRY(Planes, ".a2d", "%6, %7, %8, %8", __OPENCUDA_SLOPES_2)
__OPENCUDA_GEOMETRY(Volume, ".3d", "%7, %8, %9, %9", __OPENCUDA_SLOPES_3)
__OPENCUDA_GEOMETRY(Cube, ".cube", "%7, %8, %9, %9", __OPENCUDA_SLOPES_3)
__OPENCUDA_GEOMETRY(Cubes, ".acube", "%6, %7, %8, %9", __OPENCUDA_SLOPES_3)

enum Sampling { Base, Level, Gradients, Red, Green, Blue, Alpha };

constexpr const char *instructionFor(Sampling how) {
  return how == Base        ? "tex"
         : how == Level     ? "tex.level"
         : how == Gradients ? "tex.grad"
         : how == Red       ? "tld4.r"
         : how == Green     ? "tld4.g"
         : how == Blue      ? "tld4.b"
                            : "tld4.a";
}

struct Sample {
  float x, y, z;
  int layer;
  float level;
  float dx[3], dy[3];
};

template <class T, class Geometry, Sampling How, bool Sparse>
__OPENCUDA_BUILTIN T fetchTexel(cudaTextureObject_t texture, Sample at, bool *resident) {
  typedef typename Texel<T>::Channel Channel;
  static_assert(sizeof(Channel) <= 4, "a texture's channel has at most 32 bits");
  unsigned words[4], found;
  __asm__((Text<192>(Sparse ? "{ .reg .pred resident; " : "", instructionFor(How), Geometry::name(),
                     __is_floating_point(Channel) ? ".v4.f32"
                     : __is_signed(Channel)       ? ".v4.s32"
                                                  : ".v4.u32",
                     __is_same(Geometry, Buffer) ? ".s32" : ".f32", " {%0, %1, %2, %3}",
                     Sparse ? "|resident" : "", ", [%5, {", Geometry::place(), "}]",
                     How == Level       ? ", %10"
                     : How == Gradients ? Geometry::gradients()
                                        : "",
                     Sparse ? "; selp.u32 %4, 1, 0, resident; }" : ";"))
          : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3]), "=r"(found)
          : "l"(texture), "r"(at.layer), "r"(__builtin_bit_cast(int, at.x)), "f"(at.y), "f"(at.z),
            "f"(at.level), "f"(at.dx[0]), "f"(at.dx[1]), "f"(at.dx[2]), "f"(at.dy[0]),
            "f"(at.dy[1]), "f"(at.dy[2]));
  if (Sparse)
    *resident = found;
  typename Sized<sizeof(Channel)>::Bits channels[Texel<T>::channels];
  for (int i = 0; i < Texel<T>::channels; ++i)
    channels[i] = words[i];
  return __builtin_bit_cast(T, channels);
}

template <class T, bool Sparse>
__OPENCUDA_BUILTIN T gatherTexels(cudaTextureObject_t texture, Sample at, bool *resident,
                                  int channel) {
  return channel == 0   ? fetchTexel<T, Plane, Red, Sparse>(texture, at, resident)
         : channel == 1 ? fetchTexel<T, Plane, Green, Sparse>(texture, at, resident)
         : channel == 2 ? fetchTexel<T, Plane, Blue, Sparse>(texture, at, resident)
                        : fetchTexel<T, Plane, Alpha, Sparse>(texture, at, resident);
}

} // namespace __opencuda

#define __OPENCUDA_LIST(...) __VA_ARGS__

/// Each function returns its texel, or stores it through a first parameter.
#define __OPENCUDA_TEXEL_FORMS(name, parameters, ...)                                              \
  template <class T> __OPENCUDA_BUILTIN T name(__OPENCUDA_LIST parameters) {                       \
    return __opencuda::__VA_ARGS__;                                                                \
  }                                                                                                \
  template <class T> __OPENCUDA_BUILTIN void name(T *texel, __OPENCUDA_LIST parameters) {          \
    *texel = __opencuda::__VA_ARGS__;                                                              \
  }
/// The last arguments are those of a Sample.
#define __OPENCUDA_FETCH_TEXEL(name, Geometry, how, parameters, ...)                               \
  __OPENCUDA_TEXEL_FORMS(                                                                          \
      name, (cudaTextureObject_t texture, __OPENCUDA_LIST parameters),                             \
      fetchTexel<T, __opencuda::Geometry, __opencuda::how, false>(texture, {__VA_ARGS__}, 0))
/// These have a form that also tells whether a sparse texture has the texel.
#define __OPENCUDA_FETCH_SPARSE(name, Geometry, how, parameters, ...)                              \
  __OPENCUDA_FETCH_TEXEL(name, Geometry, how, parameters, __VA_ARGS__)                             \
  __OPENCUDA_TEXEL_FORMS(                                                                          \
      name, (cudaTextureObject_t texture, __OPENCUDA_LIST parameters, bool *resident),             \
      fetchTexel<T, __opencuda::Geometry, __opencuda::how, true>(texture, {__VA_ARGS__},           \
                                                                 resident))

#define __OPENCUDA_SLOPE_1(slope) {slope}
#define __OPENCUDA_SLOPE_2(slope) {slope.x, slope.y}
#define __OPENCUDA_SLOPE_3(slope) {slope.x, slope.y, slope.z}
#define __OPENCUDA_SAMPLINGS(DEFINE, name, Geometry, Slope, axes, parameters, ...)                 \
  DEFINE(name, Geometry, Base, parameters, __VA_ARGS__)                                            \
  DEFINE(name##Lod, Geometry, Level, (__OPENCUDA_LIST parameters, float level), __VA_ARGS__,       \
         level)                                                                                    \
  DEFINE(name##Grad, Geometry, Gradients, (__OPENCUDA_LIST parameters, Slope dx, Slope dy),        \
         __VA_ARGS__, 0, __OPENCUDA_SLOPE_##axes(dx), __OPENCUDA_SLOPE_##axes(dy))

__OPENCUDA_FETCH_TEXEL(tex1Dfetch, Buffer, Base, (int x), __builtin_bit_cast(float, x))
__OPENCUDA_SAMPLINGS(__OPENCUDA_FETCH_TEXEL, tex1D, Line, float, 1, (float x), x, 0, 0, 0)
__OPENCUDA_SAMPLINGS(__OPENCUDA_FETCH_TEXEL, tex1DLayered, Lines, float, 1, (float x, int layer), x,
                     0, 0, layer)
__OPENCUDA_SAMPLINGS(__OPENCUDA_FETCH_SPARSE, tex2D, Plane, float2, 2, (float x, float y), x, y, 0,
                     0)
__OPENCUDA_SAMPLINGS(__OPENCUDA_FETCH_SPARSE, tex2DLayered, Planes, float2, 2,
                     (float x, float y, int layer), x, y, 0, layer)
__OPENCUDA_SAMPLINGS(__OPENCUDA_FETCH_SPARSE, tex3D, Volume, float4, 3, (float x, float y, float z),
                     x, y, z, 0)
__OPENCUDA_SAMPLINGS(__OPENCUDA_FETCH_TEXEL, texCubemap, Cube, float4, 3,
                     (float x, float y, float z), x, y, z, 0)
__OPENCUDA_SAMPLINGS(__OPENCUDA_FETCH_TEXEL, texCubemapLayered, Cubes, float4, 3,
                     (float x, float y, float z, int layer), x, y, z, layer)
__OPENCUDA_TEXEL_FORMS(tex2Dgather,
                       (cudaTextureObject_t texture, float x, float y, int channel = 0),
                       gatherTexels<T, false>(texture, {x, y}, 0, channel))
__OPENCUDA_TEXEL_FORMS(tex2Dgather,
                       (cudaTextureObject_t texture, float x, float y, bool *resident,
                        int channel = 0),
                       gatherTexels<T, true>(texture, {x, y}, resident, channel))
