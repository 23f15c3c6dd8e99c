// Clang: maps what a lambda captures by reference only if the target region can name it too. So a
//   lambda that is passed to the function with the region keeps the host's addresses.
// Right: the variables and the object that it refers to are mapped, and the pointers among them are
//   sections of length zero (OpenMP 5.1, section 2.21.7.1). So are those of the lambdas that it
//   holds copies of, and of those in other objects. The host gets its own addresses back.
// Test: tests/programs/openmp/passed_lambdas.cpp
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/Captures.h"
#include "driver/mend/openmp/hooks/ImplicitMaps.h"
#include "driver/mend/openmp/hooks/Launches.h"

#include <clang/AST/DeclCXX.h>
#include <clang/AST/RecordLayout.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend closures = {};

namespace {

bool isClosure(QualType type) {
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  return record && record->isLambda();
}

bool isOnDevice(const OMPExecutableDirective &directive, const Expr *variable) {
  return llvm::any_of(directive.getClausesOfKind<OMPHasDeviceAddrClause>(), [&](auto *clause) {
    return llvm::is_contained(clause->all_decls(), variableOf(variable));
  });
}

/// Whether the region has its own map for it. That of a pointer's section leaves out the pointer.
bool isMappedByRegion(const ImplicitMaps &maps, const LambdaCapture &capture,
                      const FieldDecl &field) {
  if (capture.capturesThis())
    return llvm::any_of(maps.region.capture_inits(), [&](const Expr *init) {
      return isa_and_present<CXXThisExpr>(init) &&
             maps.make.context.hasSameType(init->getType(), field.getType());
    });
  const bool isPointer = field.getType()->getPointeeType()->isPointerType();
  return llvm::any_of(maps.directive.getClausesOfKind<OMPMapClause>(), [&](const auto *clause) {
    return llvm::any_of(clause->varlist(), [&](const Expr *item) {
      return variableOf(item) == capture.getCapturedVar()->getCanonicalDecl() &&
             (!isPointer || isa<DeclRefExpr>(item));
    });
  });
}

/// Calls `visit` for each closure that lies in `object`, but not in another such closure. It gets
/// the closure and its offset in bytes.
void forEachInnerClosure(const ASTContext &context, Expr *object, uint64_t offset,
                         llvm::function_ref<void(Expr *, uint64_t)> visit) {
  const CXXRecordDecl *record = object->getType()->getAsCXXRecordDecl();
  if (!record || !record->hasDefinition() || record->isUnion())
    return;
  const auto enter = [&](Expr *part, uint64_t start) {
    if (isClosure(part->getType()))
      visit(part, start);
    else
      forEachInnerClosure(context, part, start, visit);
  };
  for (const CXXBaseSpecifier &base : record->bases()) {
    if (base.isVirtual())
      continue;
    const CXXCastPath path = {const_cast<CXXBaseSpecifier *>(&base)};
    enter(ImplicitCastExpr::Create(context, base.getType(), CK_UncheckedDerivedToBase, object,
                                   &path, VK_LValue, {}),
          offset + context.getASTRecordLayout(record)
                       .getBaseClassOffset(base.getType()->getAsCXXRecordDecl())
                       .getQuantity());
  }
  for (FieldDecl *field : record->fields()) {
    if (!field->getType()->isRecordType())
      continue;
    Expr *member = MemberExpr::CreateImplicit(context, object, /*IsArrow=*/false, field,
                                              field->getType(), VK_LValue, OK_Ordinary);
    enter(member, offset + context.getFieldOffset(field) / context.getCharWidth());
  }
}

/// libomptarget points a firstprivate closure at whatever is mapped. One that is mapped itself
/// needs its pointers and references attached, so that they are restored if it is copied back.
void mapCaptures(ImplicitMaps &maps, Expr *closure, bool isPrivate) {
  const Expressions &make = maps.make;
  const CXXRecordDecl *record = closure->getType()->getAsCXXRecordDecl();
  forEachInnerClosure(make.context, closure, 0,
                      [&](Expr *inner, uint64_t) { mapCaptures(maps, inner, isPrivate); });
  for (const auto [capture, field] : llvm::zip(record->captures(), record->fields())) {
    if (!field->getType()->isPointerOrReferenceType())
      continue;
    if (!isPrivate)
      maps.attachPointerAt(make.addressOf(closure),
                           static_cast<int>(make.context.getFieldOffset(field) /
                                            make.context.getTypeSize(make.context.VoidPtrTy)));
    const QualType type = field->getType()->getPointeeType();
    if (capture.getCaptureKind() == LCK_ByCopy || type->isIncompleteType() ||
        type->isFunctionType() || type->isVariablyModifiedType())
      continue;
    Expr *member =
        MemberExpr::CreateImplicit(make.context, closure, /*IsArrow=*/false, field,
                                   field->getType().getNonReferenceType(), VK_LValue, OK_Ordinary);
    Expr *address = capture.capturesThis() ? make.valueOf(member) : make.addressOf(member);
    if (capture.capturesThis())
      attachMemberPointers(maps, record->getLambdaCallOperator()->getBody(), address);
    if (!isMappedByRegion(maps, capture, *field))
      maps.mapObjectAt(address, type.isConstQualified() && !type->isRecordType() ? OMPC_MAP_to
                                                                                 : OMPC_MAP_tofrom);
    if (type->isPointerType())
      maps.attachPointerAt(address);
    else if (isClosure(type))
      mapCaptures(maps, member, /*isPrivate=*/false);
  }
}

/// Adds the offsets of the pointers and references in the closures that lie in this one.
void findInnerAddresses(const ASTContext &context, Expr *closure, uint64_t offset,
                        llvm::SmallVectorImpl<uint64_t> &found) {
  forEachInnerClosure(context, closure, offset, [&](Expr *inner, uint64_t start) {
    for (const FieldDecl *field : inner->getType()->getAsCXXRecordDecl()->fields())
      if (field->getType()->isPointerOrReferenceType())
        found.push_back(start + context.getFieldOffset(field) / context.getCharWidth());
    findInnerAddresses(context, inner, start, found);
  });
}

/// A closure that is only stored may refer to variables that have gone.
bool mayCall(const CapturedStmt &region, const Expr &closure) {
  const auto *member = dyn_cast<MemberExpr>(&closure);
  return contains(&region, [&](const Stmt &code) {
    const auto *use = dyn_cast<MemberExpr>(&code);
    return use ? member && use->getMemberDecl() == member->getMemberDecl() : callsProgram(code);
  });
}

/// The object that a region's capture stands for, or null if it is on the device already.
Expr *objectOf(const ImplicitMaps &maps, Expr *init) {
  if (isa_and_present<CXXThisExpr>(init))
    return maps.directive.hasClausesOfKind<OMPHasDeviceAddrClause>()
               ? nullptr
               : maps.make.subscript(init, maps.make.number(0));
  auto *name = dyn_cast_or_null<DeclRefExpr>(init);
  if (!name || isOnDevice(maps.directive, name))
    return nullptr;
  // Where the generator computes the maps, it treats each captured variable as a local one.
  return DeclRefExpr::Create(maps.make.context, {}, {}, name->getDecl(),
                             /*RefersToEnclosingVariableOrCapture=*/false, name->getLocation(),
                             name->getType(), VK_LValue);
}

} // namespace

void passInnerCaptures(Launch &launch) {
  using enum llvm::omp::OpenMPOffloadMappingFlags;
  llvm::IRBuilder<> &builder = launch.openmp.Builder;
  const CapturedStmt &region = *launch.target.getCapturedStmt(llvm::omp::OMPD_target);
  for (const auto [number, init] : llvm::enumerate(region.capture_inits())) {
    if (!isa_and_present<DeclRefExpr>(init) ||
        !isListed<OMPFirstprivateClause>(variableOf(init), launch.target) || !closures.isOn())
      continue;
    llvm::SmallVector<uint64_t> offsets;
    findInnerAddresses(region.getCapturedDecl()->getASTContext(), init, 0, offsets);
    for (const uint64_t offset : offsets) {
      const unsigned place = launch.placeOfCapture(number);
      llvm::Value *field =
          builder.CreatePtrAdd(launch.entries.Pointers[place], builder.getInt64(offset));
      launch.insert(place + 1,
                    {field, builder.CreateLoad(builder.getPtrTy(), field), 0,
                     OMP_MAP_PTR_AND_OBJ | OMP_MAP_LITERAL | OMP_MAP_IMPLICIT |
                         launch.openmp.getMemberOfFlag(place)},
                    place);
    }
  }
}

void mapCapturesOfClosures(ImplicitMaps &maps) {
  for (Expr *init : maps.region.capture_inits()) {
    Expr *object = objectOf(maps, init);
    if (!object || !closures.isOn())
      continue;
    const bool isPrivate =
        isa<DeclRefExpr>(init) && isListed<OMPFirstprivateClause>(variableOf(init), maps.directive);
    if (isClosure(object->getType()))
      mapCaptures(maps, object, isPrivate);
    else
      forEachInnerClosure(maps.make.context, object, 0, [&](Expr *closure, uint64_t) {
        if (mayCall(maps.region, *closure))
          mapCaptures(maps, closure, isPrivate);
      });
  }
}

} // namespace opencuda::mend
