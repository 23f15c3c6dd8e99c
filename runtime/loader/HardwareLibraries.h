// NVIDIA's closed libraries open the real driver themselves and hold no PTX that we could run.
#pragma once

namespace opencuda::loader {

/// Says once, for each of them that this process has loaded, that it needs real hardware.
void warnOfHardwareLibraries();

bool usesHardwareLibrary();

} // namespace opencuda::loader
