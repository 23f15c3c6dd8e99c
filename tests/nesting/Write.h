// Turns regions into a self-checking program.
#pragma once

#include "tests/nesting/Model.h"

#include <ostream>

namespace opencuda::nesting {

/// The program prints each region's number as it starts it, and a line for each wrong value. Given
/// a number as its argument, it skips the regions before that one.
void writeProgram(std::ostream &out, const std::vector<Region> &regions, Memory memory);

} // namespace opencuda::nesting
