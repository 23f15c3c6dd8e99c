// Objects whose device code is still bitcode refer to this, and only our link step supplies it.
// Any other linker then stops with this name, instead of making a program that has no kernels.
__attribute__((visibility("hidden"))) const char __opencuda_link_this_object_with_opencuda = 0;
