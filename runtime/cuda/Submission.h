// Copies and fills come in pairs: one that follows the legacy stream's blocking rules, and one
// that takes a stream.
#pragma once

#include "runtime/cuda/Entry.h"

#include <optional>

namespace opencuda::cudart {

/// The stream of an asynchronous call, or `blocking`.
using Submission = std::optional<cudaStream_t>;
inline constexpr Submission blocking;

/// Calls whichever of the driver's two forms `how` asks for.
template <typename Blocking, typename Asynchronous, typename... Arguments>
Status submit(Submission how, Blocking Driver::*blockingForm, Asynchronous Driver::*streamForm,
              Arguments... arguments) {
  return how ? (driver().*streamForm)(arguments..., *how) : (driver().*blockingForm)(arguments...);
}

} // namespace opencuda::cudart
