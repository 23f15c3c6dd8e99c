#include "tools/migrate/opencl/kernels/Layout.h"

#include <clang/Format/Format.h>

namespace opencuda::migrate::opencl {

std::string withComments(const device::Comments &comments, llvm::StringRef code) {
  std::string text = comments.followsBlankLine ? "\n" : "";
  for (const std::string &comment : comments.before)
    text += comment + "\n";
  if (comments.after.empty())
    return text + code.str();
  const auto [first, rest] = code.split('\n');
  return text + (first + " " + comments.after + "\n" + rest).str();
}

std::string layOut(const std::string &code, unsigned indentWidth) {
  using clang::format::FormatStyle;
  FormatStyle style = clang::format::getLLVMStyle();
  style.ColumnLimit = 100;
  style.IndentWidth = indentWidth;
  style.AllowShortFunctionsOnASingleLine = FormatStyle::SFS_Empty;
  style.ReflowComments = FormatStyle::RCS_IndentOnly;
  style.KeepEmptyLines.AtStartOfBlock = false;
  style.BreakStringLiterals = false;
  style.PenaltyReturnTypeOnItsOwnLine = 1000;
  style.SkipMacroDefinitionBody = true;
  const clang::tooling::Range all(0, code.size());
  return llvm::cantFail(
      clang::tooling::applyAllReplacements(code, clang::format::reformat(style, code, all)));
}

} // namespace opencuda::migrate::opencl
