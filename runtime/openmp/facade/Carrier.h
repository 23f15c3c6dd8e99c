// The one image that libomptarget is given for a program: an ELF file that looks like a cubin and
// has no code. It says which program it stands for, and has room for each kernel's environment,
// which libomptarget reads from the image and not from the device.
#pragma once

#include "runtime/openmp/RegisteredCode.h"

namespace opencuda::openmp::facade {

inline constexpr targets::Arch carrierArch{90};

/// A null program makes a carrier that only brings the devices up.
std::string makeCarrier(RegisteredCode *program);

RegisteredCode *programOf(const void *carrier);

/// The symbol of a kernel's environment, in the carrier and in the real image.
std::string environmentName(const Entry &kernel);

/// The room for the environment of the kernel that is `entries[index]`.
void *environmentIn(void *carrier, size_t index);

} // namespace opencuda::openmp::facade
