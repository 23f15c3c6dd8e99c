#include "driver/plan/Plan.h"

#include <llvm/ADT/StringExtras.h>

namespace opencuda {
namespace {

std::string describeStep(const step::Parse &parse) {
  return quoted(ClangLine(parse.line).set("-o", parse.output).words);
}

std::string describeStep(const step::RunClang &run) { return quoted(run.line.words); }

std::string describeStep(const step::RunTool &run) { return quoted(run.command); }

std::string describeStep(const step::GeneratePtx &generate) {
  const codegen::Options &options = generate.options;
  return options.arch.virtualName() + " -O" + std::to_string(options.optimization) + " " +
         quoted(options.inputs) + " -o " + quoted({generate.output});
}

std::string describeStep(const step::TryPtx &attempt) { return describeStep(attempt.generate); }

std::string describeStep(const step::Assemble &assemble) {
  std::string text = quoted(assemble.assembler) + " " + quoted({assemble.ptx});
  for (const auto &[arch, cubin] : assemble.cubins)
    text += " " + quoted({"-arch=" + arch.name(), "-o", cubin});
  return text;
}

std::string describeStep(const step::PackFatbin &pack) {
  const auto label = [](const auto &entry) { return entry.first.label(); };
  return llvm::join(llvm::map_range(pack.images, label), ", ") + " -o " + quoted({pack.output});
}

std::string describeStep(const step::Embed &embed) {
  Command files;
  if (!embed.fatbin.empty())
    files.push_back(embed.fatbin);
  llvm::append_range(files, llvm::make_second_range(embed.units));
  return quoted(files) + " in " + quoted({embed.host, "-o", embed.output});
}

std::string describeStep(const step::Register &registration) {
  return quoted({registration.fatbin, "-o", registration.output});
}

std::string describeStep(const step::WriteDependencies &write) { return quoted({write.output}); }

std::string describeStep(const step::Preprocess &pass) {
  return quoted(ClangLine(pass.line).set("-o", pass.output).words);
}

std::string describeStep(const step::DigestPasses &digest) { return quoted({digest.shown.output}); }

} // namespace

const char *stageOf(const Step &step) {
  constexpr const char *names[] = {"parse",        "clang",      "run",
                                   "generate-ptx", "assemble",   "pack",
                                   "embed",        "register",   "write-dependencies",
                                   "try-ptx",      "preprocess", "digest-passes"};
  static_assert(std::size(names) == std::variant_size_v<Step>);
  return names[step.index()];
}

bool Job::printsFreely() const {
  return llvm::any_of(steps, [](const Step &step) {
    const auto *attempt = std::get_if<step::TryPtx>(&step);
    if (const auto *generate = attempt ? &attempt->generate : std::get_if<step::GeneratePtx>(&step))
      return !generate->options.llvmOptions.empty() ||
             !generate->options.tracing.printAfter.empty();
    const auto *run = std::get_if<step::RunClang>(&step);
    return run && run->line.has("-mllvm");
  });
}

std::string Job::describe() const {
  std::string text = title();
  const auto number = [](JobId id) { return std::to_string(id); };
  if (!after.empty())
    text += " (after " + llvm::join(llvm::map_range(after, number), ", ") + ")";
  if (!onlyIf.empty())
    text += ", if it has device code";
  // A tool starts its line, since CMake looks for the linker there.
  for (const Step &step : steps)
    text += "\n  " +
            (std::holds_alternative<step::RunTool>(step) ? "" : std::string(stageOf(step)) + " ") +
            std::visit([](const auto &kind) { return describeStep(kind); }, step);
  for (const Output &output : outputs)
    text += "\n  publish " + quoted({output.scratch, output.destination});
  return text + "\n";
}

} // namespace opencuda
