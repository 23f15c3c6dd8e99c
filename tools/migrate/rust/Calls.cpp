// Calls of CUDA's functions, and what has no translation.
#include "tools/migrate/rust/Expressions.h"

#include "tools/migrate/mappings/Mappings.h"
#include "tools/migrate/rewrite/Pattern.h"
#include "tools/migrate/rust/Intrinsics.h"
#include "tools/migrate/rust/Literals.h"
#include "tools/migrate/rust/Simplify.h"

#include <llvm/ADT/StringExtras.h>

namespace opencuda::migrate::rust {

using namespace device;
using llvm::StringRef;
using Kind = Expression::Kind;

Code Expressions::intrinsic(const Expression &call) {
  std::vector<std::string> parts;
  if (call.text == "printf") {
    for (const Expression &each : call.operands)
      parts.push_back(parts.empty() && each.kind == Kind::String ? "c" + quoted(each.text)
                      : isSameType(each.type, integerType())     ? value(each).text
                                                                 : typed(each).text);
    return {"printf!(" + llvm::join(parts, ", ") + ")"};
  }
  const Intrinsic *row = findIntrinsic(call);
  if (!row)
    return untranslated(call);
  if (row->pattern.empty())
    return libraryCall(call, row->symbol);
  for (const auto &[index, each] : llvm::enumerate(call.operands)) {
    const StringRef after = StringRef(row->pattern).split("$" + std::to_string(index)).second;
    const bool isGeneric = index == 1 && row->pattern.starts_with("warp::");
    if (after.starts_with('.') || after.starts_with(" as"))
      parts.push_back(typed(each).at(after.starts_with('.') ? Level::Postfix : Level::Cast));
    else if (each.kind == Kind::AddressOf && row->pattern.starts_with("atomic::"))
      parts.push_back(address(each.operands[0], false).text);
    else
      parts.push_back((isGeneric ? typed(each) : coerced(each)).text);
  }
  return {fillPattern(row->pattern, parts)};
}

Code Expressions::libraryCall(const Expression &call, const std::string &symbol) {
  std::vector<std::string> parameters;
  for (const auto &[index, each] : llvm::enumerate(call.operands))
    parameters.push_back(std::string(1, "xyzw"[index]) + ": " + type(each.type));
  const bool isSafe = llvm::none_of(call.operands, [](auto &each) { return isPointer(each.type); });
  crate_.library[symbol] = (isSafe ? "pub safe fn " : "pub fn ") + symbol + "(" +
                           llvm::join(parameters, ", ") + ")" +
                           (isVoid(call.type) ? "" : " -> " + type(call.type)) + ";";
  return {"libdevice::" + symbol + "(" + arguments(call.operands) + ")"};
}

Code Expressions::untranslated(const Expression &expression) {
  crate_.notes.push_back({crate_.isLive ? Note::Kind::Todo : Note::Kind::Warning, expression.place,
                          expression.text, noCounterpart(expression.text, "Rust")});
  return {"untranslated!(" + quoted(expression.text) +
          (isVoid(expression.type) ? "" : ", " + type(expression.type)) + ")"};
}

} // namespace opencuda::migrate::rust
