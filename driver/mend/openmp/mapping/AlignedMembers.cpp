// Clang: maps some members of a structure as one block, which starts at the first of them.
//   libomptarget keeps that address's alignment only up to 16 bytes.
// Right: every member keeps its alignment. The block starts early enough for the strictest.
// Test: tests/programs/openmp/member_items.cpp
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/Directive.h"
#include "driver/mend/openmp/hooks/Launches.h"

#include <clang/AST/ASTContext.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend alignedMembers = {};

namespace {

constexpr int64_t keptAlignment = 16;

/// The start of Clang's MapCombinedInfoTy, which all its entries are part of.
struct DescribedEntries : MapEntries {
  struct Origin {
    const ValueDecl *declaration;
    const Expr *item;
  };
  llvm::SmallVector<Origin, 4> origins;
};

int64_t alignmentOf(const DescribedEntries::Origin &origin) {
  int64_t alignment = 1;
  const auto note = [&](const ValueDecl *member) {
    if (isa_and_present<FieldDecl>(member))
      alignment = std::max(alignment, member->getASTContext().getDeclAlign(member).getQuantity());
  };
  note(origin.declaration);
  for (const Expr *part = origin.item; part;) {
    part = part->IgnoreParenImpCasts();
    if (const auto *member = dyn_cast<MemberExpr>(part))
      note(member->getMemberDecl());
    part = isa<ArraySectionExpr, ArraySubscriptExpr>(part) ? cast<Expr>(*part->child_begin())
                                                           : nullptr;
  }
  return alignment;
}

} // namespace

void alignBlocksOfMembers(llvm::OpenMPIRBuilder &openmp, llvm::OpenMPIRBuilder::InsertPointTy code,
                          MapEntries &entries) {
  using enum llvm::omp::OpenMPOffloadMappingFlags;
  if (!alignedMembers.isOn())
    return;
  for (const auto [block, blockType] : llvm::enumerate(entries.Types)) {
    int64_t alignment = keptAlignment;
    for (const auto [type, origin] :
         llvm::zip(entries.Types, static_cast<DescribedEntries &>(entries).origins))
      if ((type & (OMP_MAP_MEMBER_OF | OMP_MAP_PTR_AND_OBJ)) == openmp.getMemberOfFlag(block))
        alignment = std::max(alignment, alignmentOf(origin));
    if (alignment == keptAlignment || (blockType & (OMP_MAP_TO | OMP_MAP_FROM)) != OMP_MAP_NONE)
      continue;
    llvm::IRBuilder<> builder(code.getBlock(), code.getPoint());
    llvm::Value *&start = entries.Pointers[block];
    llvm::Value *lead =
        builder.CreateAnd(builder.CreatePtrToInt(start, builder.getInt64Ty()), alignment - 1);
    start = builder.CreatePtrAdd(start, builder.CreateNeg(lead));
    entries.Sizes[block] = builder.CreateAdd(entries.Sizes[block], lead);
  }
}

} // namespace opencuda::mend
