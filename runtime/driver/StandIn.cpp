// A libcuda.so.1 for programs that open the driver by that name. Its functions are those of the
// library that it depends on, where dlsym and the dynamic linker look next.

/// Tells our loader that this is not NVIDIA's driver.
extern "C" [[gnu::visibility("default")]] const bool opencudaDriverStandIn = true;
