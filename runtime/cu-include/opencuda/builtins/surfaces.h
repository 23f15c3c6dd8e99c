// Reads and writes of surfaces. In their assembly, %4 is the surface and %5 to %7 the coordinates,
// of which a layer comes first.
#pragma once

#include <opencuda/builtins/textures.h>

namespace __opencuda {

__OPENCUDA_GEOMETRY(SurfaceLine, ".1d", "%5", "")
__OPENCUDA_GEOMETRY(SurfaceLines, ".a1d", "%5, %6", "")
__OPENCUDA_GEOMETRY(SurfacePlane, ".2d", "%5, %6", "")
__OPENCUDA_GEOMETRY(SurfacePlanes, ".a2d", "%5, %6, %7, %7", "")
__OPENCUDA_GEOMETRY(SurfaceVolume, ".3d", "%5, %6, %7, %7", "")

template <class T, class Geometry> struct Surface {
  typedef Sized<sizeof(typename Texel<T>::Channel)> Size;
  typedef typename Size::Bits Bits;
  static constexpr int channels = Texel<T>::channels;

  static constexpr Text<96> text(bool reads, cudaSurfaceBoundaryMode mode) {
    return Text<96>(reads ? "suld.b" : "sust.b", Geometry::name(),
                    channels == 1   ? ".b"
                    : channels == 2 ? ".v2.b"
                                    : ".v4.b",
                    Size::bits(),
                    mode == cudaBoundaryModeZero    ? ".zero "
                    : mode == cudaBoundaryModeClamp ? ".clamp "
                                                    : ".trap ",
                    reads ? values() : "", reads ? ", " : "", "[%4, {", Geometry::place(), "}]",
                    reads ? "" : ", ", reads ? "" : values(), ";");
  }

  static constexpr const char *values() {
    return channels == 1 ? "{%0}" : channels == 2 ? "{%0, %1}" : "{%0, %1, %2, %3}";
  }

  template <cudaSurfaceBoundaryMode Mode>
  static __forceinline__ __device__ T read(cudaSurfaceObject_t surface, int3 at) {
    Bits words[4], kept[channels];
    __asm__ volatile((text(true, Mode))
                     : (Size::out())(words[0]), (Size::out())(words[1]), (Size::out())(words[2]),
                       (Size::out())(words[3])
                     : "l"(surface), "r"(at.x), "r"(at.y), "r"(at.z)
                     : "memory");
    __builtin_memcpy(kept, words, sizeof kept);
    return __builtin_bit_cast(T, kept);
  }

  template <cudaSurfaceBoundaryMode Mode>
  static __forceinline__ __device__ void write(cudaSurfaceObject_t surface, int3 at, T texel) {
    Bits words[4] = {};
    __builtin_memcpy(words, &texel, sizeof texel);
    __asm__ volatile((text(false, Mode))
                     :
                     : (Size::in())(words[0]), (Size::in())(words[1]), (Size::in())(words[2]),
                       (Size::in())(words[3]), "l"(surface), "r"(at.x), "r"(at.y), "r"(at.z)
                     : "memory");
  }
};

#define __OPENCUDA_IN_MODE(access, ...)                                                            \
  typedef Surface<T, Geometry> Typed;                                                              \
  return mode == cudaBoundaryModeZero ? Typed::template access<cudaBoundaryModeZero>(__VA_ARGS__)  \
         : mode == cudaBoundaryModeClamp                                                           \
             ? Typed::template access<cudaBoundaryModeClamp>(__VA_ARGS__)                          \
             : Typed::template access<cudaBoundaryModeTrap>(__VA_ARGS__)

template <class T, class Geometry>
__OPENCUDA_BUILTIN T readSurface(cudaSurfaceObject_t surface, int3 at,
                                 cudaSurfaceBoundaryMode mode) {
  __OPENCUDA_IN_MODE(read, surface, at);
}

template <class T, class Geometry>
__OPENCUDA_BUILTIN void writeSurface(T texel, cudaSurfaceObject_t surface, int3 at,
                                     cudaSurfaceBoundaryMode mode) {
  __OPENCUDA_IN_MODE(write, surface, at, texel);
}

} // namespace __opencuda

#define __OPENCUDA_SURFACE(name, Geometry, parameters, ...)                                        \
  __OPENCUDA_TEXEL_FORMS(name##read,                                                               \
                         (cudaSurfaceObject_t surface, __OPENCUDA_LIST parameters,                 \
                          cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap),                    \
                         readSurface<T, __opencuda::Geometry>(surface, {__VA_ARGS__}, mode))       \
  template <class T>                                                                               \
  __OPENCUDA_BUILTIN void name##write(T texel, cudaSurfaceObject_t surface,                        \
                                      __OPENCUDA_LIST parameters,                                  \
                                      cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {       \
    __opencuda::writeSurface<T, __opencuda::Geometry>(texel, surface, {__VA_ARGS__}, mode);        \
  }

__OPENCUDA_SURFACE(surf1D, SurfaceLine, (int x), x)
__OPENCUDA_SURFACE(surf2D, SurfacePlane, (int x, int y), x, y)
__OPENCUDA_SURFACE(surf3D, SurfaceVolume, (int x, int y, int z), x, y, z)
__OPENCUDA_SURFACE(surf1DLayered, SurfaceLines, (int x, int layer), layer, x)
__OPENCUDA_SURFACE(surf2DLayered, SurfacePlanes, (int x, int y, int layer), layer, x, y)
// The faces of a cubemap are its layers.
__OPENCUDA_SURFACE(surfCubemap, SurfacePlanes, (int x, int y, int face), face, x, y)
__OPENCUDA_SURFACE(surfCubemapLayered, SurfacePlanes, (int x, int y, int face), face, x, y)
