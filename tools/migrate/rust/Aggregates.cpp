// Arrays, vectors and records, which Rust wants with every part.
#include "tools/migrate/rust/Expressions.h"

#include "tools/migrate/rust/Layout.h"
#include "tools/migrate/rust/Simplify.h"

#include <llvm/ADT/StringExtras.h>

namespace opencuda::migrate::rust {

using namespace device;
using Kind = Expression::Kind;

Code Expressions::zero(const Type &of) {
  return isScalar(of) ? value(zeroOf(of)) : aggregate({.kind = Kind::Aggregate, .type = of}, false);
}

Code Expressions::aggregate(const Expression &aggregate, bool needsType) {
  const Type &whole = aggregate.type;
  if (whole.record)
    return record(aggregate);
  if (whole.inner.empty())
    return {"()"};
  const auto &operands = aggregate.operands;
  const auto zeroPart = [&] {
    return (needsType && isScalar(whole.element()) ? typed(zeroOf(whole.element()))
                                                   : zero(whole.element()))
        .text;
  };
  const auto isZero = [](const Expression &each) {
    return isLiteral(each) && each.integer == 0 && each.real == 0 && !each.text.starts_with('-');
  };
  if (isArray(whole) && llvm::all_of(operands, isZero))
    return {"[" + zeroPart() + "; " + crate_.names.length(whole) + "]"};
  std::vector<std::string> parts;
  parts.reserve(whole.length);
  for (size_t index = 0; index < whole.length; ++index)
    parts.push_back(index >= operands.size()  ? zeroPart()
                    : index == 0 && needsType ? typed(operands[0]).text
                                              : value(operands[index]).text);
  const std::string list = llvm::join(parts, ", ");
  return {isArray(whole) ? "[" + list + "]" : type(whole) + "::new(" + list + ")"};
}

Code Expressions::record(const Expression &aggregate) {
  constexpr size_t mostZerosSpelt = 4;
  const Record &record = *aggregate.type.record;
  const std::string name = type(aggregate.type);
  if (aggregate.operands.empty() && (record.isUnion || record.fields.size() > mostZerosSpelt))
    return {"unsafe { zeroed::<" + name + ">() }", Level::Loose};
  std::vector<std::string> parts;
  for (const Layout::Member &member : layoutOf(record).members) {
    if (!member.field) {
      parts.push_back(member.name + ": [0; " + std::to_string(member.bytes) + "]");
      continue;
    }
    const size_t index = member.field - record.fields.data();
    const std::string field = identifier(member.field->name);
    const Code part = index < aggregate.operands.size() ? coerced(aggregate.operands[index])
                                                        : zero(member.field->type);
    parts.push_back(part.text == field ? field : field + ": " + part.text);
    if (record.isUnion)
      break;
  }
  return {name + " { " + llvm::join(parts, ", ") + " }", Level::Loose};
}

} // namespace opencuda::migrate::rust
