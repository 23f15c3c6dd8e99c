// What a job leaves behind when it crashes, and how that is worded.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace opencuda {

/// Has a crash of this process, or a fatal error of LLVM's, print what it was doing.
void reportCrashes();

/// As opposed to a signal that something else sent, such as for a lack of memory.
bool isCrash(int signal);

/// `printed` is the standard error of a job that this signal ended. Returns it with one message in
/// place of what reportCrashes added.
std::string withCrashWorded(llvm::StringRef printed, int signal, llvm::StringRef subject);

} // namespace opencuda
