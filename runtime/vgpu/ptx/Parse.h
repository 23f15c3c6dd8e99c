// PTX text to a module.
#pragma once

#include "base/Result.h"
#include "runtime/vgpu/ptx/Ast.h"

#include <memory>

namespace opencuda::vgpu::ptx {

/// Checks syntax and names; what an instruction means is left to whoever runs it.
/// A failure reads "PTX line 12: ...".
Result<std::unique_ptr<Module>> parse(std::string_view text);

/// Joins two modules into text that parse() reads as one. What a module does not make visible stays
/// its own. No other tool reads the result.
std::string link(std::string_view first, std::string_view second);

} // namespace opencuda::vgpu::ptx
