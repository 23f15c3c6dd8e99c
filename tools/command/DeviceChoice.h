// The --devices option, which the subcommands that use GPUs share.
#pragma once

#include "offload/abi/Settings.h"
#include "tools/command/Subcommand.h"

namespace opencuda {

inline constexpr Subcommand::Option devicesOption = {
    "--devices", "LIST", "Virtual GPUs to pose as (sm_80,H100), or real, virtual or auto"};

/// Sets OPENCUDA_DEVICES, for this process and its children. `list` is a value of that variable, or
/// just the virtual GPUs, as architectures or products.
llvm::Expected<loader::DeviceRequest> chooseDevices(llvm::StringRef list);

/// The capabilities in a list of architectures and products, in its order.
llvm::Expected<std::vector<unsigned>> parseGpus(llvm::StringRef list);

} // namespace opencuda
