// Turns the ways in which a construct can fail into words that say what to change.
#pragma once

#include "runtime/loader/Device.h"

#include <cstdarg>

namespace opencuda::openmp {

/// `action` completes "cannot ...".
[[noreturn]] void failOnDevice(const loader::Device &device, std::string_view action,
                               CUresult status);

[[noreturn]] void failOnExhaustedHeap(const loader::Device &device);

/// Does not return if this message of libomptarget's is about a mistake in a map clause.
void failOnMappingMistake(std::string_view format, std::va_list arguments);

} // namespace opencuda::openmp
