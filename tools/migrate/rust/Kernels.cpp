#include "tools/migrate/rust/Kernels.h"

#include "tools/migrate/rust/Intrinsics.h"
#include "tools/migrate/rust/Layout.h"
#include "tools/migrate/rust/Statements.h"

#include <llvm/ADT/StringExtras.h>

namespace opencuda::migrate::rust {
namespace {

using device::Expression;
using device::Record;

constexpr llvm::StringRef crateHead = R"(
#![no_std]
#![feature(abi_ptx, asm_experimental_arch, cfg_overflow_checks, f16, link_llvm_intrinsics)]
#![allow(internal_features, nonstandard_style, unsafe_op_in_unsafe_fn, unused)]
// As in C, arithmetic may wrap, and a branch that never runs may index out of bounds.
#![allow(arithmetic_overflow, unconditional_panic)]

#[macro_use]
mod opencuda;
use opencuda::*;

)";

/// In the order of the source.
template <class Item> std::vector<const Item *> sorted(const std::deque<Item> &items) {
  std::vector<const Item *> order;
  llvm::append_range(order, llvm::make_pointer_range(items));
  llvm::sort(order, [](const Item *a, const Item *b) {
    return std::pair(a->place, llvm::StringRef(a->name)) <
           std::pair(b->place, llvm::StringRef(b->name));
  });
  return order;
}

bool isImmutable(const device::Variable &global) {
  return isConstant(global.type) && global.initialiser && !holdsPointer(global.type);
}

bool isUnsafe(const Expression &each) {
  return isPointer(each.type) || (each.type.record && each.type.record->isUnion) ||
         (each.variable && each.variable->space != device::Space::Private &&
          !isImmutable(*each.variable)) ||
         (each.kind == Expression::Kind::Intrinsic && !isPureIntrinsic(each));
}

class CratePrinter {
public:
  CratePrinter(const CudaProgram &program, Crate &crate) : module_(program.device), crate_(crate) {
    for (const Function &kernel : program.functions)
      for (const device::Function *instance : kernel.instances)
        if (kernel.isReachable)
          live_.insert_range(reachableFrom(*instance));
  }

  std::string print() {
    for (const device::Constant *each : sorted(module_.constants))
      constant(*each);
    for (const Record *each : sorted(module_.records))
      record(*each);
    for (const device::Variable *each : sorted(module_.globals))
      global(*each);
    for (const device::Function *each : sorted(module_.functions))
      if (!crate_.names.isCopy(*each))
        function(*each);
    library();
    return out_.text();
  }

private:
  void lineWith(const device::Comments &comments, const llvm::Twine &text) {
    out_.comments(comments.before, "///");
    out_.line(text);
    out_.commentAfter(out_.position() - 1, comments.after);
  }

  void constant(const device::Constant &constant) {
    if (!constant.comments.before.empty())
      out_.blankLine();
    lineWith(constant.comments, "const " + crate_.names.of(&constant) + ": " +
                                    crate_.names.type(constant.value.type) + " = " +
                                    Expressions(crate_).value(constant.value).text + ";");
  }

  void record(const Record &record) {
    const Layout layout = layoutOf(record);
    out_.blankLine();
    out_.comments(record.comments.before, "///");
    out_.line("#[derive(Clone, Copy)]");
    out_.line("#[repr(" + layout.representation + ")]");
    out_.open((record.isUnion ? "pub union " : "pub struct ") + crate_.names.of(&record));
    for (const Layout::Member &member : layout.members)
      if (member.field)
        lineWith(member.field->comments, "pub " + identifier(member.field->name) + ": " +
                                             crate_.names.type(member.field->type) + ",");
      else
        out_.line(member.name + ": [u8; " + llvm::Twine(member.bytes) + "],");
    out_.close();
  }

  void global(const device::Variable &variable) {
    const std::string &name = crate_.names.of(&variable);
    out_.blankLine();
    out_.comments(variable.comments.before, "///");
    if (isShared(variable)) {
      out_.open("fn " + name + "() -> *mut " +
                crate_.names.type(pointerToShared(variable).element()));
      out_.line(sharedStorage(variable, crate_.names));
      return out_.close();
    }
    Expressions expressions(crate_);
    const size_t notesBefore = crate_.notes.size();
    const Code value = variable.initialiser
                           ? expressions.coerced(prepare(*variable.initialiser, variable.type))
                           : expressions.zero(variable.type);
    for (const Note &each : llvm::drop_begin(crate_.notes, notesBefore))
      out_.comments("// " + commentOf(each));
    std::string type = crate_.names.type(variable.type), text = value.text;
    if (isOverAligned(variable)) {
      type = alignedType(variable) + "<" + type + ">";
      text = alignedType(variable) + "(" + text + ")";
    }
    out_.line("#[unsafe(no_mangle)]");
    lineWith({.after = variable.comments.after},
             (isImmutable(variable) ? "pub static " : "pub static mut ") + name + ": " + type +
                 " = " + text + ";");
    if (variable.space == device::Space::Managed)
      out_.line("managed!(" + name + ");");
  }

  const Body &bodyOf(const device::Function &function) {
    if (!bodies_.contains(&function))
      bodies_[&function] = prepare(function);
    return bodies_[&function];
  }

  void function(const device::Function &function) {
    crate_.isLive = live_.contains(&function);
    out_.blankLine();
    out_.comments(function.comments.before, "///");
    if (function.isKernel)
      out_.line("#[unsafe(no_mangle)]");
    const bool needsUnsafe = llvm::any_of(reachableFrom(function), [&](const auto *callee) {
      return anyExpression(bodyOf(*callee).statements, isUnsafe);
    });
    printFunction(function, bodyOf(function),
                  function.isKernel ? "pub unsafe extern \"ptx-kernel\" "
                  : needsUnsafe     ? "unsafe "
                                    : "",
                  crate_, out_);
    if (function.maxThreads != 0 && function.isKernel)
      out_.line("launch_bounds!(" + crate_.names.of(&function) + ", " +
                llvm::Twine(function.maxThreads) + ");");
  }

  void library() {
    if (crate_.library.empty())
      return;
    out_.blankLine();
    out_.line("/// CUDA's math library, whose bitcode the Makefile links in.");
    out_.open("mod libdevice");
    out_.open("unsafe extern \"C\"");
    for (const auto &[symbol, declaration] : crate_.library) {
      out_.line("#[link_name = \"__nv_" + symbol + "\"]");
      out_.line(declaration);
    }
    out_.close();
    out_.close();
  }

  const device::Module &module_;
  Crate &crate_;
  Writer out_;
  llvm::DenseSet<const device::Function *> live_;
  std::map<const device::Function *, Body> bodies_;
};

} // namespace

void findCopies(const device::Module &module, Crate &crate) {
  Crate scratch(module);
  const auto textOf = [&](const device::Function &kernel) {
    Writer out;
    printFunction(kernel, prepare(kernel), "", scratch, out);
    return out.text();
  };
  std::map<std::pair<Span, std::string>, const device::Function *> firsts;
  for (const device::Function &kernel : module.functions) {
    const device::Function *first =
        firsts.try_emplace({kernel.place, kernel.mangledName}, &kernel).first->second;
    if (!kernel.isKernel || first == &kernel)
      continue;
    scratch.names.addCopy(kernel, *first);
    if (textOf(kernel) == textOf(*first))
      crate.names.addCopy(kernel, *first);
  }
}

std::string printKernels(const CudaProgram &program, Crate &crate) {
  return "//! The device code of " + program.name + ", for the `nvptx64-nvidia-cuda` target." +
         crateHead.str() + CratePrinter(program, crate).print();
}

} // namespace opencuda::migrate::rust
