#include "driver/plan/HostFlags.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>

namespace opencuda {
namespace {

using llvm::StringRef;

constexpr StringRef hostInstrumentation[] = {"-fcf-protection",
                                             "-finstrument-function",
                                             "-fpatchable-function-entry",
                                             "-fsanitize-coverage",
                                             "-fveclib",
                                             "-fxray-",
                                             "-fzero-call-used-regs"};

/// What follows "-f" or "-fno-" in the flags that a device pass needs, since it parses host code
/// too.
constexpr StringRef sharedFeatures[] = {
    // The language that is accepted.
    "access-control", "aligned-", "asm", "bracket-depth", "char8_t", "concept", "constexpr-",
    "coroutines", "cxx-", "declspec", "delayed-template", "dollars", "exceptions", "experimental-",
    "gnu-keywords", "lax-vector", "module", "ms-", "operator-", "rtti", "sized-deallocation",
    "template-", "trigraphs",
    // The text that is read, and the names that are made.
    "clang-abi-compat", "debug-compilation-dir", "debug-prefix-map", "exec-charset", "file-",
    "gnuc-version", "input-charset", "macro-", "openmp-version",
    // Messages and tools.
    "caret-diagnostics", "color-diagnostics", "crash-", "diagnostics-", "error-limit",
    "message-length", "plugin", "show-",
    // Clang's own flags for device code.
    "cuda-", "gpu-", "offload-"};

bool startsWithAny(StringRef text, llvm::ArrayRef<StringRef> starts) {
  return llvm::any_of(starts, [&](StringRef start) { return text.starts_with(start); });
}

} // namespace

bool needsHost(StringRef flag) { return startsWithAny(flag, hostInstrumentation); }

bool isForHostCompiler(StringRef flag) {
  if (flag.consume_front("-fno-") || flag.consume_front("-f"))
    return !startsWithAny(flag, sharedFeatures);
  if (startsWithAny(flag, {"-Wno-", "-Wp,", "-mllvm"}))
    return false;
  return startsWithAny(flag,
                       {"-O", "-W", "-g", "-m", "-pedantic", "-pg", "-coverage", "--coverage"});
}

} // namespace opencuda
