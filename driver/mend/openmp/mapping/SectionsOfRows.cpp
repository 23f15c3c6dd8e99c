// Clang: maps whole rows for s.rows[0:n][0:m], as it may, but does not attach the pointer to them.
// Right: the pointer is attached, as it is for s.rows[0:n], which takes the item's place.
// Test: tests/programs/openmp/host_member_sections.cpp
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/Mapping.h"

#include <clang/AST/ASTContext.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend sectionsOfRows = {};

void takeWholeRows(const ASTContext &context, MapItems &clause) {
  if (!sectionsOfRows.isOn())
    return;
  // The components go from the item to its variable.
  for (auto &components : clause.lists) {
    auto *rows = components.begin();
    for (auto &component : llvm::drop_begin(components, !components.empty())) {
      const Expr *part = component.getAssociatedExpression();
      if (ArraySectionExpr::getBaseOriginalType(part)->isPointerType())
        break;
      if (const auto *section = dyn_cast<ArraySectionExpr>(part);
          section && !takesOne(context, *section))
        rows = &component;
    }
    components.erase(components.begin(), rows);
  }
}

} // namespace opencuda::mend
