// Marks what the loader shares with the two runtimes. They ship together, so this is not a
// stable interface, and programs never link against it.
#pragma once

#define OPENCUDA_LOADER_API __attribute__((visibility("default")))
