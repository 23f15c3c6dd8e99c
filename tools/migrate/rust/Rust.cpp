#include "tools/migrate/rust/Rust.h"

#include "tools/migrate/rust/Host.h"
#include "tools/migrate/rust/Intrinsics.h"
#include "tools/migrate/rust/Kernels.h"

namespace opencuda::migrate::rust {
namespace {

Translation translate(const CudaProgram &program) {
  Crate crate(program.device);
  findCopies(program.device, crate);
  Translation translation = rewriteHost(program, crate.names);
  translation.files.push_back({.path = "kernels.rs", .text = printKernels(program, crate)});
  for (const Note &note : crate.notes)
    if (!llvm::is_contained(translation.notes, note))
      translation.notes.push_back(note);
  return translation;
}

} // namespace

const Target target = {
    .name = "rust", .title = "Rust", .translate = translate, .listMappings = listIntrinsics};

} // namespace opencuda::migrate::rust
