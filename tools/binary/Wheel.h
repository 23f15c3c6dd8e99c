// Python wheels, and any other zip file.
#pragma once

#include <llvm/Support/Error.h>
#include <llvm/Support/MemoryBuffer.h>

#include <memory>

namespace opencuda::binary {

bool isZip(llvm::StringRef start);

/// Decompresses, one at a time, the members that may hold device code. Each buffer has its member's
/// name. The sizes of all members are added to `unpackedBytes` first, and checked against a limit.
llvm::Error readWheel(llvm::StringRef bytes, std::uint64_t &unpackedBytes,
                      llvm::function_ref<llvm::Error(std::unique_ptr<llvm::MemoryBuffer>)> visit);

} // namespace opencuda::binary
