// Clang: has device code follow an object's pointer to its virtual table, which in an object that
//   the host made is the host's. It compiles a mapped class's virtual functions for the device, and
//   the link fails if one cannot run there, even if nothing calls it.
// Right: virtual calls and virtual bases work in such an object. The host lists its tables, and the
//   device pass marks its own and each load of such a pointer, for offload/codegen to translate.
// Test: tests/programs/openmp/virtual_functions
#include "driver/mend/openmp/types/VirtualTables.h"

#include "driver/mend/Mend.h"
#include "driver/mend/openmp/regions/RegionNames.h"
#include "offload/abi/VirtualTables.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/Mangle.h>
#include <clang/Frontend/CompilerInstance.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Frontend/Offloading/Utility.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Instruction.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/xxhash.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend virtualTables;

/// Stands for Clang's Address, which is smaller, and is passed on the stack too.
struct OpaqueAddress {
  void *words[12];
};

void defineTables(ModuleGenerator &, const CXXRecordDecl *) asm(
    "_ZN5clang7CodeGen13CodeGenModule10EmitVTableEPNS_13CXXRecordDeclE");

namespace {

struct Class {
  /// Valid only while the source is being generated.
  const CXXRecordDecl *record;
  bool isLocal = false;
  /// The symbols of its own table and then of all its bases' tables, which serve as their names.
  std::vector<std::string> lineage = {};
  /// Whether code in another source may meet its objects on the device.
  bool isExported = false;
  bool isDefined = false;
};

/// Of the pass that is running.
struct {
  bool isDevice = false;
  std::string hostBitcode;
  std::vector<Class> classes;
  llvm::DenseSet<const CXXRecordDecl *> mapped;
  /// The classes through which this source's device code reads a table.
  llvm::StringSet<> used;
  /// Null until the whole source has been read.
  ModuleGenerator *generator = nullptr;
} tables;

std::string tableOf(const CXXRecordDecl &record) {
  std::string name;
  llvm::raw_string_ostream stream(name);
  std::unique_ptr<MangleContext>(record.getASTContext().createMangleContext())
      ->mangleCXXVTable(&record, stream);
  return name;
}

bool isDefinedIn(const llvm::Module &module, StringRef name) {
  const llvm::GlobalVariable *table = module.getNamedGlobal(name);
  return table && !table->isDeclarationForLinker();
}

class Collector : public ASTConsumer {
public:
  void HandleTagDeclDefinition(TagDecl *type) override {
    if (const auto *record = dyn_cast<CXXRecordDecl>(type);
        record && !record->isDependentContext() && record->isDynamicClass() &&
        !record->isInStdNamespace())
      tables.classes.push_back({record});
  }
};

Consumer collect(const Pass &pass, Consumer generator) {
  const LangOptions &language = pass.compiler.getLangOpts();
  tables = {.isDevice = language.OpenMPIsTargetDevice != 0, .hostBitcode = language.OMPHostIRFile};
  if (!tables.isDevice && (language.OMPTargetTriples.empty() || language.CUDAIsDevice))
    return generator;
  return inSequence(std::make_unique<Collector>(), std::move(generator));
}

void noteMapped(QualType type) {
  const CXXRecordDecl *record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (!record || !record->hasDefinition() || !tables.mapped.insert(record->getDefinition()).second)
    return;
  for (const CXXBaseSpecifier &base : record->bases())
    noteMapped(base.getType());
  for (const FieldDecl *field : record->fields())
    noteMapped(field->getType());
}

void describe(Class &each) {
  each.isLocal = !each.record->isExternallyVisible();
  each.lineage = {tableOf(*each.record)};
  each.record->forallBases([&](const CXXRecordDecl *base) {
    if (base->isDynamicClass())
      each.lineage.push_back(tableOf(*base));
    return true;
  });
  each.isExported =
      tables.mapped.contains(each.record) ||
      llvm::any_of(each.record->methods(), [](const CXXMethodDecl *method) {
        return method->isVirtual() && OMPDeclareTargetDeclAttr::isDeclareTargetDeclaration(method);
      });
}

/// A table that the host pass has not defined is another source's, or belongs to no object.
void keepClassesOfHost() {
  llvm::LLVMContext context;
  llvm::SMDiagnostic problem;
  const auto host = llvm::getLazyIRFileModule(tables.hostBitcode, problem, context);
  llvm::erase_if(tables.classes, [&](const Class &each) {
    return !host || !isDefinedIn(*host, each.lineage.front());
  });
}

void defineNeededTables() {
  for (Class &each : tables.classes)
    if (!each.isDefined &&
        (each.isExported || llvm::any_of(each.lineage, [](const std::string &name) {
           return tables.used.contains(name);
         }))) {
      each.isDefined = true;
      defineTables(*tables.generator, each.record);
    }
}

/// Its own table, and those that its objects have while their bases are being constructed.
llvm::SmallVector<llvm::GlobalVariable *> tablesIn(llvm::Module &module, const Class &owner) {
  const std::string &own = owner.lineage.front();
  if (!isDefinedIn(module, own))
    return {};
  llvm::SmallVector<llvm::GlobalVariable *> found = {module.getNamedGlobal(own)};
  const std::string type = own.substr(std::strlen("_ZTV"));
  if (module.getNamedGlobal("_ZTT" + type))
    for (llvm::GlobalVariable &table : module.globals())
      if (table.getName().starts_with("_ZTC" + type) && !table.isDeclarationForLinker())
        found.push_back(&table);
  return found;
}

std::string recordNameOf(const llvm::GlobalVariable &table, const Class &owner) {
  return "__opencuda_vtable_" +
         llvm::utohexstr(llvm::xxh3_64bits(table.getName()) + (owner.isLocal ? sourceNumber() : 0));
}

void addRecord(llvm::GlobalVariable &table, const Class &owner) {
  llvm::LLVMContext &context = table.getContext();
  llvm::Constant *fields =
      llvm::ConstantStruct::getAnon({llvm::Constant::getNullValue(table.getType()), &table});
  auto *record = new llvm::GlobalVariable(*table.getParent(), fields->getType(),
                                          /*isConstant=*/false, llvm::GlobalValue::WeakAnyLinkage,
                                          fields, recordNameOf(table, owner));
  record->setVisibility(llvm::GlobalValue::ProtectedVisibility);
  llvm::SmallVector<llvm::Metadata *> names;
  for (const std::string &name : owner.lineage)
    names.push_back(llvm::MDString::get(context, name));
  record->setMetadata(device::classesMark, llvm::MDNode::get(context, names));
}

void listTables(llvm::Module &module) {
  // Having this makes the source one with device code.
  constexpr const char *offloadTable = "omp_offload.info";
  for (const Class &each : tables.classes)
    if (!tables.isDevice && each.isExported && isDefinedIn(module, each.lineage.front()))
      module.getOrInsertNamedMetadata(offloadTable);
  if (!tables.generator || (!tables.isDevice && !module.getNamedMetadata(offloadTable)))
    return;
  for (const Class &each : tables.classes)
    for (llvm::GlobalVariable *table : tablesIn(module, each))
      if (tables.isDevice)
        addRecord(*table, each);
      else
        llvm::offloading::emitOffloadingEntry(module, llvm::object::OFK_OpenMP, table,
                                              recordNameOf(*table, each), sizeof(void *),
                                              device::virtualTableEntryFlag, /*Data=*/0);
}

using RegisterTables = void (*)(OpenMPGenerator &, const Stmt &);
using LoadTable = llvm::Value *(*)(FunctionGenerator &, OpaqueAddress, llvm::Type *,
                                   const CXXRecordDecl *, int);

} // namespace

extern const Mend virtualTables = {.wrapGenerator = collect, .finish = listTables};

REPLACE_IN_CLANG(
    registerTables, RegisterTables(),
    "_ZN5clang7CodeGen15CGOpenMPRuntime14registerVTableERKNS_22OMPExecutableDirectiveE");
REPLACE_IN_CLANG(loadTable, LoadTable(),
                 "_ZN5clang7CodeGen15CodeGenFunction12GetVTablePtrENS0_7AddressEPN4llvm4TypeEPKNS_"
                 "13CXXRecordDeclENS1_14VTableAuthModeE");

/// Nothing on the device reads what Clang registers.
void registerTables(OpenMPGenerator &generator, const Stmt &directive) {
  if (!virtualTables.isOn())
    registerTablesInClang(generator, directive);
}

llvm::Value *loadTable(FunctionGenerator &function, OpaqueAddress object, llvm::Type *type,
                       const CXXRecordDecl *record, int authentication) {
  llvm::Value *table = loadTableInClang(function, object, type, record, authentication);
  if (!tables.isDevice)
    return table;
  const std::string name = tableOf(*record);
  llvm::LLVMContext &context = table->getContext();
  cast<llvm::Instruction>(table)->setMetadata(
      device::classesMark, llvm::MDNode::get(context, llvm::MDString::get(context, name)));
  if (tables.used.insert(name).second && tables.generator)
    defineNeededTables();
  return table;
}

void noteMappedClasses(ArrayRef<Expr *> items) {
  for (const Expr *item : items)
    if (!item->isInstantiationDependent())
      noteMapped(ArraySectionExpr::getBaseOriginalType(item));
}

void defineVirtualTables(ModuleGenerator &module) {
  if (tables.classes.empty())
    return;
  llvm::for_each(tables.classes, describe);
  tables.generator = &module;
  if (!tables.isDevice)
    return;
  keepClassesOfHost();
  defineNeededTables();
}

} // namespace opencuda::mend
