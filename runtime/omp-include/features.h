// _FORTIFY_SOURCE turns calls such as memcpy and printf into checked ones, which only the host's C
// library has. It changes no type, so the device pass can read the library without it.
#pragma push_macro("_FORTIFY_SOURCE")
#undef _FORTIFY_SOURCE
#include_next <features.h>
#pragma pop_macro("_FORTIFY_SOURCE")
