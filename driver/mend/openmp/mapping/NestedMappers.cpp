// Clang: ignores the default mapper of a structure that is in an array of arrays, in an array that
//   is a data member, or anywhere inside an item of `target update`. It runs the mapper of a base
//   class over a derived object as if that were an array of bases.
// Right: each part of an item is mapped by its own mapper. Such an item gets a mapper of ours,
//   which names the parts.
// Test: tests/programs/openmp/host_mappers.cpp
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/Expressions.h"
#include "driver/mend/openmp/hooks/Mapping.h"

#include <clang/AST/DeclOpenMP.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend nestedMappers = {};

REPLACE_IN_CLANG(createMapper, &OMPDeclareMapperDecl::Create,
                 "_ZN5clang20OMPDeclareMapperDecl6CreateERNS_10ASTContextEPNS_11DeclContextENS_"
                 "14SourceLocationENS_15DeclarationNameENS_8QualTypeES6_N4llvm8ArrayRefIPNS_"
                 "9OMPClauseEEEPS0_");
REPLACE_IN_CLANG(createUpdate, &OMPTargetUpdateDirective::Create,
                 "_ZN5clang24OMPTargetUpdateDirective6CreateERKNS_10ASTContextENS_"
                 "14SourceLocationES4_N4llvm8ArrayRefIPNS_9OMPClauseEEEPNS_4StmtE");

namespace {

thread_local std::vector<OMPDeclareMapperDecl *> defaultMappers;

/// A function gets its body when the parser leaves it.
bool isInScope(const OMPDeclareMapperDecl &mapper) {
  const DeclContext *owner = mapper.getDeclContext();
  return !owner->isFunctionOrMethod() || !cast<Decl>(owner)->getBody();
}

class MapperFinder : Expressions {
public:
  /// `chosen` is the mapper that Clang found for the item, or null.
  MapperFinder(ASTContext &context, SourceLocation location, OMPDeclareMapperDecl *chosen)
      : Expressions(context, location), chosen_(chosen) {}

  /// A reference to the mapper for this type or for its elements, or null if they need none.
  Expr *mapperFor(QualType type) {
    type = context.getBaseElementType(type).getUnqualifiedType();
    const RecordDecl *record = type->getAsRecordDecl();
    if (!record || !record->isCompleteDefinition())
      return nullptr;
    OMPDeclareMapperDecl *mapper = declaredFor(type);
    if (!mapper && !record->isUnion())
      mapper = makeMapper(type, *record);
    return mapper ? nameOf(mapper) : nullptr;
  }

  /// Whether it has come across an array or a base class that needs a mapper.
  bool hasMetArrayOrBase() const { return hasMetArrayOrBase_; }

private:
  OMPDeclareMapperDecl *declaredFor(QualType type) const {
    if (chosen_ && context.hasSameUnqualifiedType(chosen_->getType(), type))
      return chosen_;
    for (OMPDeclareMapperDecl *mapper : llvm::reverse(defaultMappers))
      if (context.hasSameUnqualifiedType(mapper->getType(), type) && isInScope(*mapper))
        return mapper;
    return nullptr;
  }

  OMPDeclareMapperDecl *makeMapper(QualType type, const RecordDecl &record) {
    TranslationUnitDecl *file = context.getTranslationUnitDecl();
    IdentifierInfo *name = &context.Idents.get("parts");
    auto *object = VarDecl::Create(context, file, location, location, name, type, nullptr, SC_None);
    llvm::SmallVector<Expr *> parts;
    const bool isAllParts = listParts(nameOf(object), record, parts);

    llvm::SmallVector<OMPClause *> clauses = {mapOfExpression(
        context, nameOf(object), nullptr, isAllParts ? OMPC_MAP_alloc : OMPC_MAP_tofrom)};
    bool isNeeded = false;
    for (Expr *part : parts) {
      Expr *mapper = mapperFor(part->getType());
      isNeeded |= mapper != nullptr;
      hasMetArrayOrBase_ |= mapper && (part->getType()->isArrayType() || isa<CastExpr>(part));
      clauses.push_back(mapOfExpression(context, part, mapper, OMPC_MAP_tofrom));
    }
    if (!isNeeded)
      return nullptr;
    auto *mapper = createMapperInClang(context, file, location, name, type, name, clauses, nullptr);
    mapper->setMapperVarRef(nameOf(object));
    object->setDeclContext(mapper);
    return mapper;
  }

  /// Returns false if the object has more, which cannot be named as an item.
  bool listParts(Expr *object, const RecordDecl &record, llvm::SmallVector<Expr *> &parts) const {
    bool isAll = true;
    if (const auto *derived = dyn_cast<CXXRecordDecl>(&record)) {
      isAll = !derived->isDynamicClass();
      for (const CXXBaseSpecifier &base : derived->bases()) {
        const CXXCastPath path = {const_cast<CXXBaseSpecifier *>(&base)};
        parts.push_back(ImplicitCastExpr::Create(context, base.getType(), CK_UncheckedDerivedToBase,
                                                 object, &path, VK_LValue, {}));
      }
    }
    for (FieldDecl *field : record.fields()) {
      const QualType type = field->getType();
      if (field->isBitField() || type->isReferenceType() || type->isIncompleteArrayType()) {
        isAll = false;
        continue;
      }
      // The parentheses keep the generator from taking it for a member of `this`.
      parts.push_back(
          new (context) ParenExpr(location, location,
                                  MemberExpr::CreateImplicit(context, object, /*IsArrow=*/false,
                                                             field, type, VK_LValue, OK_Ordinary)));
    }
    return isAll;
  }

  OMPDeclareMapperDecl *chosen_;
  bool hasMetArrayOrBase_ = false;
};

/// For a section, the type of one of its elements.
QualType typeOfElements(const Expr *item) {
  item = item->IgnoreParenImpCasts();
  if (const auto *shaped = dyn_cast<OMPArrayShapingExpr>(item))
    return shaped->getBase()->getType()->getPointeeType();
  return isa<ArraySectionExpr>(item) ? ArraySectionExpr::getBaseOriginalType(item)
                                     : item->getType();
}

} // namespace

void completeMappers(ArrayRef<Expr *> items, MutableArrayRef<Expr *> mappers,
                     OpenMPClauseKind clause) {
  for (auto [item, mapper] : llvm::zip(items, mappers)) {
    auto *name = dyn_cast_or_null<DeclRefExpr>(mapper);
    if ((mapper ? !name : defaultMappers.empty()) || item->isInstantiationDependent() ||
        !nestedMappers.isOn())
      continue;
    auto *chosen = name ? cast<OMPDeclareMapperDecl>(name->getDecl()) : nullptr;
    const QualType type = typeOfElements(item);
    if (type.isNull())
      continue;
    MapperFinder finder((chosen ? chosen : defaultMappers.front())->getASTContext(),
                        item->getExprLoc(), chosen);
    Expr *found = finder.mapperFor(type);
    // In a map clause, Clang adds items for the members of a single structure. It crashes on those
    // if it took the variable's name from inside the region.
    const auto *variable = dyn_cast<DeclRefExpr>(item);
    const bool isLeftToClang = clause == llvm::omp::OMPC_map && !chosen &&
                               item->getType()->isRecordType() && !finder.hasMetArrayOrBase() &&
                               !(variable && variable->refersToEnclosingVariableOrCapture());
    if (found && !isLeftToClang)
      mapper = found;
  }
}

/// The generator maps a[0:n][0:m] as a[0:n], but uses the mapper only if nothing follows that.
void dropInnerSections(const ASTContext &context, MapItems &clause) {
  if (clause.lists.size() != clause.items.size() || !nestedMappers.isOn())
    return;
  const auto takesSeveral = [&](const auto &component) {
    const auto *section = dyn_cast<ArraySectionExpr>(component.getAssociatedExpression());
    return section && !takesOne(context, *section);
  };
  for (auto [components, mapper] : llvm::zip(clause.lists, clause.mappers))
    if (const auto outermost = llvm::find_if(llvm::reverse(components), takesSeveral);
        mapper && outermost != components.rend())
      components.erase(components.begin(), &*outermost);
}

OMPDeclareMapperDecl *createMapper(ASTContext &context, DeclContext *owner, SourceLocation location,
                                   DeclarationName name, QualType type, DeclarationName object,
                                   ArrayRef<OMPClause *> clauses, OMPDeclareMapperDecl *previous) {
  auto *mapper =
      createMapperInClang(context, owner, location, name, type, object, clauses, previous);
  if (name.getAsString() == "default" && !owner->isDependentContext()) {
    if (defaultMappers.empty())
      context.AddDeallocation([](void *) { defaultMappers.clear(); }, nullptr);
    defaultMappers.push_back(mapper);
  }
  return mapper;
}

OMPTargetUpdateDirective *createUpdate(const ASTContext &context, SourceLocation start,
                                       SourceLocation end, ArrayRef<OMPClause *> clauses,
                                       Stmt *body) {
  const auto complete = [](auto *motion) {
    if (motion && !motion->component_lists().empty())
      completeMappers({motion->varlist_begin(), motion->varlist_end()},
                      {motion->mapperlist_begin(), motion->mapperlist_end()},
                      motion->getClauseKind());
  };
  for (OMPClause *clause : clauses) {
    complete(dyn_cast<OMPToClause>(clause));
    complete(dyn_cast<OMPFromClause>(clause));
  }
  return createUpdateInClang(context, start, end, clauses, body);
}

} // namespace opencuda::mend
