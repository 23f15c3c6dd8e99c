// Clang's scalbln turns a zero into an infinity where the exponent is beyond an int. Under other
// names its versions go unused, and calls reach the one that code generation supplies.
#pragma once

#define scalbln __opencuda_unused_scalbln
#define scalblnf __opencuda_unused_scalblnf
#include_next <__clang_cuda_math.h>
#undef scalbln
#undef scalblnf
