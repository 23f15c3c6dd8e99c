#include "tools/migrate/sycl/Sycl.h"

#include "tools/migrate/mappings/Mappings.h"
#include "tools/migrate/sycl/Context.h"
#include "tools/migrate/sycl/Tables.h"

#include <llvm/Support/FormatVariadic.h>

namespace opencuda::migrate::sycl {
namespace {

/// Functions that nothing calls and that cannot be translated, with those that lead to them.
void switchOff(Context &context) {
  const CudaProgram &program = context.program;
  std::set<FunctionId> functions = context.switchedOff;
  for (size_t known = 0; std::exchange(known, functions.size()) != functions.size();) {
    functions = withCallers(program, functions);
    for (const Launch &launch : program.launches)
      if (launch.kernel && launch.caller && functions.contains(*launch.kernel))
        functions.insert(*launch.caller);
  }
  for (const FunctionId id : functions)
    for (const Function::Declaration &declaration : program.functions[id].declarations)
      if (!program.functions[id].isLambda && !program.functions[id].isReachable) {
        const bool startsLine = program.text({declaration.span.file, 0, declaration.span.begin})
                                    .rtrim(" \t")
                                    .ends_with("\n");
        context.rewriter.insertBefore(declaration.span, startsLine ? "#if 0\n" : "\n#if 0\n");
        const bool endsLine = StringRef(program.files[declaration.span.file].text)
                                  .substr(declaration.span.end)
                                  .split('\n')
                                  .first.trim()
                                  .empty();
        context.rewriter.insertAfter(declaration.span, endsLine ? "\n#endif" : "\n#endif\n");
      }
}

std::set<FileId> filesThatUseCuda(const CudaProgram &program) {
  std::set<FileId> files;
  for (const Use &use : program.uses)
    // A test of a macro must give the answer that it gave.
    if (!use.isSkipped && (use.kind != Use::Kind::Macro || !StringRef(use.name).starts_with("__")))
      files.insert(use.span.file);
  for (const auto &[id, file] : llvm::enumerate(program.files))
    if (file.kind == File::Kind::CudaSource)
      files.insert(id);
  return files;
}

void translateIncludes(Context &context) {
  const CudaProgram &program = context.program;
  std::set<FileId> users = filesThatUseCuda(program);
  const auto linesFor = [&](FileId file) {
    std::string lines = "#include \"opencuda_sycl.h\"";
    for (const StringRef header : context.headers[file])
      lines += "\n#include \"" + header.str() + "\"";
    return lines;
  };
  for (const Include &include : program.includes) {
    const FileId file = include.directive.file;
    const StringRef family = familyOf(program.text(include.name));
    if (!include.isCuda)
      continue;
    if (!family.empty() && family != "cooperative groups" && include.isSkipped)
      continue;
    if (!include.isSkipped)
      users.insert(file);
    context.rewriter.remove(include.directive);
  }
  for (const FileId file : users) {
    context.rewriter.addPreamble(file, linesFor(file));
    if (program.files[file].kind == File::Kind::CSource)
      context.rewriter.todo({file, 0, 1}, "C", "this file uses CUDA from C, and SYCL needs C++");
  }
}

OutputFile versionsOf(const CudaProgram &program) {
  return {.path = "opencuda/sycl_versions.h",
          .text = llvm::formatv(
              "// The CUDA that the program was read for, so that its tests take the same way.\n"
              "#pragma once\n\n#define OPENCUDA_ARCH {0}\n"
              "#define OPENCUDA_RUNTIME_VERSION {1}\n",
              program.cudaArch, program.cudaVersion)};
}

Translation translate(const CudaProgram &program) {
  Context context(program);
  translateUses(context);
  translateIndices(context);
  maskShiftCounts(context);
  checkControlFlow(context);
  translateVariables(context);
  translateFunctions(context);
  translateKernels(context);
  switchOff(context);
  translateIncludes(context);
  Translation translation = context.rewriter.finish(".cpp", ".hpp");
  for (OutputFile &file : translation.files)
    file.text = applyIndentation(file.text);
  translation.files.push_back(versionsOf(program));
  return translation;
}

std::vector<std::pair<std::string, std::string>> listMappings() {
  std::map<std::string, std::string> rows;
  const auto add = [&](llvm::ArrayRef<Mapping> table, StringRef from = "", StringRef to = "") {
    for (const Mapping &row : table)
      rows[(from + row.cuda.ltrim('.')).str()] = row.to.empty() ? "(nothing)" : (to + row.to).str();
  };
  for (const auto table : {names(), hostCalls(), deviceCalls(), actions()})
    add(table);
  add(allocators(), "", "sycl::");
  add(deviceAttributes(), "", "opencuda::device_properties::");
  add(properties(), "cudaDeviceProp::");
  add(groups(), "cooperative_groups::");
  for (const MathFunction &row : mathFunctions())
    rows[row.cuda] = "sycl::" + row.portable.str();
  for (const OperatorFunction &row : operatorFunctions())
    rows[row.cuda.str()] = "$0 " + row.symbol.str() + " $1";
  for (const Conversion &row : conversions())
    rows[row.cuda] = row.rounding == Conversion::Rounding::Bits ? "sycl::bit_cast" : "a conversion";
  return {rows.begin(), rows.end()};
}

} // namespace

const Target target = {
    .name = "sycl", .title = "SYCL", .translate = translate, .listMappings = listMappings};

} // namespace opencuda::migrate::sycl
