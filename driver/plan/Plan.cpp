#include "driver/plan/Plan.h"

#include <llvm/ADT/StringExtras.h>

namespace opencuda {
namespace {

std::string describeStep(const step::Parse &parse) {
  return "parse " + quoted(ClangLine(parse.line).set("-o", parse.output).words);
}

std::string describeStep(const step::RunClang &run) { return "clang " + quoted(run.line.words); }

std::string describeStep(const step::RunTool &run) { return "run " + quoted(run.command); }

std::string describeStep(const step::GeneratePtx &generate) {
  const codegen::Options &options = generate.options;
  return "generate-ptx " + options.arch.virtualName() + " -O" +
         std::to_string(options.optimization) + " " + quoted(options.inputs) + " -o " +
         quoted({generate.output});
}

std::string describeStep(const step::Assemble &assemble) {
  std::string text = "assemble " + quoted(assemble.assembler) + " " + quoted({assemble.ptx});
  for (const auto &[arch, cubin] : assemble.cubins)
    text += " " + quoted({"-arch=" + arch.name(), "-o", cubin});
  return text;
}

std::string describeStep(const step::PackFatbin &pack) {
  const auto label = [](const auto &entry) { return entry.first.label(); };
  return "pack " + llvm::join(llvm::map_range(pack.images, label), ", ") + " -o " +
         quoted({pack.output});
}

std::string describeStep(const step::Embed &embed) {
  Command files;
  if (!embed.fatbin.empty())
    files.push_back(embed.fatbin);
  llvm::append_range(files, llvm::make_second_range(embed.units));
  return "embed " + quoted(files) + " in " + quoted({embed.host});
}

std::string describeStep(const step::Register &registration) {
  return "register " + quoted({registration.fatbin, "-o", registration.output});
}

std::string describeStep(const step::WriteDependencies &write) {
  return "write-dependencies " + quoted({write.output});
}

} // namespace

std::string Job::describe() const {
  std::string text = subject + (arch ? ", " + arch->name() : "");
  const auto number = [](JobId id) { return std::to_string(id); };
  if (!after.empty())
    text += " (after " + llvm::join(llvm::map_range(after, number), ", ") + ")";
  if (!onlyIf.empty())
    text += ", if it has device code";
  for (const Step &step : steps)
    text += "\n  " + std::visit([](const auto &kind) { return describeStep(kind); }, step);
  for (const Output &output : outputs)
    text += "\n  publish " + quoted({output.scratch, output.destination});
  return text + "\n";
}

} // namespace opencuda
