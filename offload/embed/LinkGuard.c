// Objects whose device code is still bitcode refer to one of these, and only our link step, -r and
// -dlink supply them. Any other linker then stops with the name, instead of making a program that
// has no kernels.
__attribute__((visibility("hidden"))) const char __opencuda_link_this_object_with_opencuda = 0;

// CUDA's, which the result of a device link defines too.
__attribute__((visibility("hidden"), weak))
const char __opencuda_link_this_object_with_opencuda_or_dlink = 0;
