#include "offload/codegen/Directives.h"

#include <llvm/IR/Module.h>

namespace opencuda::codegen {
namespace {

using namespace llvm;

struct Row {
  StringRef name;
  /// Callers must agree on it, which an indirect call does not.
  bool isConvention;

  std::string attribute() const { return ("opencuda" + name).str(); }
};

/// In the order of Directive.
constexpr Row rows[] = {
    {".local_maxnreg", false}, {".abi_preserve", true}, {".abi_preserve_control", true}};

std::string directivesOf(const Function &function) {
  std::string text;
  for (const Row &row : rows)
    if (const Attribute value = function.getFnAttribute(row.attribute());
        value.isValid() && !(row.isConvention && function.hasAddressTaken()))
      text += ("\n" + row.name + " " + value.getValueAsString()).str();
  return text;
}

/// Adds `directives` after the parameters of the function's definition and of its prototype.
void insertAfterHeads(std::string &ptx, StringRef name, const std::string &directives) {
  const std::string word = (" " + name).str();
  for (size_t at = ptx.find(word); at != std::string::npos; at = ptx.find(word, at + 1)) {
    const size_t end = at + word.size();
    const StringRef line = StringRef(ptx).slice(ptx.rfind('\n', at) + 1, end);
    if ((line.contains(".func ") || line.contains(".entry ")) &&
        StringRef(ptx).drop_front(end).ltrim().starts_with("("))
      ptx.insert(ptx.find(')', end) + 1, directives);
  }
}

} // namespace

void addDirective(Function &function, Directive directive, uint64_t value) {
  function.addFnAttr(rows[static_cast<size_t>(directive)].attribute(), std::to_string(value));
}

std::string withDirectives(std::string ptx, const Module &module) {
  for (const Function &function : module)
    if (const std::string directives = directivesOf(function); !directives.empty())
      insertAfterHeads(ptx, function.getName(), directives);
  return ptx;
}

} // namespace opencuda::codegen
