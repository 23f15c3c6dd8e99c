// The half of the prelude that is the same for every architecture. The driver precompiles it once
// for them all.
#pragma once

#include <__opencuda_macros.h>

#include <opencuda/builtins/standard_headers.h>

#include <__opencuda_macros.h>
