// The two ways of compiling a kernel that is observed.
#pragma once

#include "runtime/vgpu/check/KernelCheck.h"

namespace opencuda::vgpu::check {

/// Adds line tables.
std::shared_ptr<jit::Translator> debuggingTranslator();
/// Adds the probes that the settings call for, and line tables if they ask for those too.
std::shared_ptr<jit::Translator> checkingTranslator(KernelTables &tables);

} // namespace opencuda::vgpu::check
