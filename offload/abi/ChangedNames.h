// The symbols by which an object shows that it matters which CUDA it was compiled with.
#pragma once

#include <algorithm>
#include <string_view>

namespace opencuda::cudart {

/// An object asks for the first to get CUDA 12's meanings, and defines the second to rule them out.
inline constexpr std::string_view cuda12Mark = "__opencuda_cuda12";
inline constexpr std::string_view cuda13Mark = "__opencuda_cuda13";

inline std::string_view withoutStreamSuffix(std::string_view symbol) {
  return symbol.ends_with("_ptsz") ? symbol.substr(0, symbol.rfind('_')) : symbol;
}

/// Whether CUDA 12 and 13 both have the symbol, with different meanings. See OldMeanings.cpp.
inline bool changedInCuda13(std::string_view symbol) {
  constexpr std::string_view names[] = {"cudaChooseDevice",
                                        "cudaGetDriverEntryPoint",
                                        "cudaGraphAddDependencies",
                                        "cudaGraphAddNode",
                                        "cudaGraphGetEdges",
                                        "cudaGraphNodeGetDependencies",
                                        "cudaGraphNodeGetDependentNodes",
                                        "cudaGraphRemoveDependencies",
                                        "cudaMemAdvise",
                                        "cudaMemPrefetchAsync",
                                        "cudaStreamUpdateCaptureDependencies"};
  return std::ranges::count(names, withoutStreamSuffix(symbol));
}

/// CUDA 13's Runtime API has no versioned names. See Versions.h.
inline bool onlyInCuda12(std::string_view symbol) {
  symbol = withoutStreamSuffix(symbol);
  return symbol.starts_with("cuda") && (symbol.ends_with("_v2") || symbol.ends_with("_v3"));
}

} // namespace opencuda::cudart
