# Lists the Driver API from NVIDIA's headers, so that no name is kept by hand.
#
# Statuses.def     STATUS(name) for each CUresult
# EntryPoints.def  ENTRY(name, version, symbol) for each version of each function, and
#                  PER_THREAD(name, version, symbol, legacySymbol, type) for each variant whose
#                  null stream is the per-thread one

set(headers cuda.h cudaTypedefs.h)
list(TRANSFORM headers PREPEND ${OPENCUDA_CUDA_INCLUDE}/)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})

file(READ ${OPENCUDA_CUDA_INCLUDE}/cuda.h text)
string(REGEX MATCHALL "\n +CUDA_(SUCCESS|ERROR_[A-Z0-9_]+) +=" statuses "${text}")
list(TRANSFORM statuses REPLACE "\n +([A-Z0-9_]+) +=" "STATUS(\\1)\n")
string(JOIN "" statuses ${statuses})
file(CONFIGURE OUTPUT Statuses.def CONTENT "${statuses}")

# PFN_cuMemAlloc_v3020 is the second type listed for cuMemAlloc, so its symbol is cuMemAlloc_v2.
file(READ ${OPENCUDA_CUDA_INCLUDE}/cudaTypedefs.h text)
string(REGEX MATCHALL "\\*PFN_cu[A-Za-z0-9]+_v[0-9]+(_pt..)?" types "${text}")
list(APPEND types *PFN_cuProfilerStart_v4000 *PFN_cuProfilerStop_v4000)
list(REMOVE_DUPLICATES types)
list(SORT types COMPARE NATURAL)

set(rows "")
set(previous "")
foreach(type IN LISTS types)
  string(REGEX MATCH "PFN_([A-Za-z0-9]+)_v([0-9]+)(_pt..)?" type ${type})
  set(name ${CMAKE_MATCH_1})
  if(CMAKE_MATCH_3)
    string(APPEND rows
      "PER_THREAD(${name}, ${CMAKE_MATCH_2}, ${symbol}${CMAKE_MATCH_3}, ${symbol}, ${type})\n")
    continue()
  elseif(name STREQUAL previous)
    math(EXPR count "${count} + 1")
    set(symbol ${name}_v${count})
  else()
    set(count 1)
    set(symbol ${name})
  endif()
  set(previous ${name})
  string(APPEND rows "ENTRY(${name}, ${CMAKE_MATCH_2}, ${symbol})\n")
endforeach()
file(CONFIGURE OUTPUT EntryPoints.def CONTENT "${rows}")
