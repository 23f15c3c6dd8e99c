#include "driver/inspect/Report.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/Support/JSON.h>

namespace opencuda::inspect {
namespace {

namespace json = llvm::json;

constexpr int formatVersion = 1;
constexpr unsigned indent = 2;
constexpr llvm::StringRef kindNames[] = {"cubin", "ptx", "bitcode"};

/// Paths and symbols can be any bytes, and JSON cannot.
std::string text(llvm::StringRef bytes) {
  return json::isUTF8(bytes) ? bytes.str() : json::fixUTF8(bytes);
}

json::Value driverValue(std::optional<targets::CudaVersion> driver) {
  return driver ? json::Value(targets::cudaVersionText(*driver)) : nullptr;
}

void writeKernel(json::OStream &out, const Kernel &kernel) {
  out.attribute("name", text(kernel.name));
  out.attribute("demangled", text(llvm::demangle(kernel.name)));
  out.attribute("registers", kernel.registers);
  out.attribute("shared_bytes", kernel.sharedBytes);
  out.attribute("constant_bytes", kernel.constantBytes);
  out.attribute("stack_bytes", kernel.stackBytes);
  out.attribute("code_bytes", kernel.codeBytes);
}

void writeEntry(json::OStream &out, const Entry &entry, const Module &module, size_t moduleIndex) {
  out.attribute("kind", kindNames[static_cast<size_t>(entry.kind())]);
  out.attribute("arch", entry.image.arch.name());
  out.attribute("model", llvm::StringRef(image::modelName(entry.image.model)));
  out.attribute("bytes", entry.image.size);
  out.attribute("stored_bytes", entry.storedBytes());
  out.attribute("module", moduleIndex);
  if (!module.member.empty())
    out.attribute("member", text(module.member));
  if (entry.kind() == Kind::Ptx) {
    out.attribute("ptx_version", entry.image.ptxVersion.text());
    out.attribute("virtual_only", entry.image.virtualOnly);
  }
  out.attribute("oldest_driver", driverValue(entry.oldestDriver()));
  out.attributeArray("runs_on", [&] {
    for (const unsigned sm : entry.runsOn())
      out.value(targets::Arch{sm}.name());
  });
  if (entry.kernels)
    out.attributeArray("kernels", [&] {
      for (const Kernel &kernel : *entry.kernels)
        out.object([&] { writeKernel(out, kernel); });
    });
}

void writeVerdict(json::OStream &out, const Verdict &verdict) {
  out.attribute("arch", verdict.gpu.name());
  out.attribute("runs", verdict.runs());
  out.attribute("chosen", verdict.chosen);
  out.attribute("driver", driverValue(verdict.driver));
  out.attribute("oldest_driver", driverValue(verdict.oldestDriver));
  out.attribute("missing_modules", verdict.missing);
}

void writeFile(json::OStream &out, const FileReport &report) {
  out.attribute("path", text(report.path));
  if (!report.error.empty())
    out.attribute("error", text(report.error));
  out.attributeArray("images", [&] {
    if (report.contents)
      for (const auto &[index, module] : llvm::enumerate(report.contents->modules))
        for (const Entry &entry : module.entries)
          out.object([&] { writeEntry(out, entry, module, index); });
  });
  if (!report.verdicts.empty())
    out.attributeArray("require", [&] {
      for (const Verdict &verdict : report.verdicts)
        out.object([&] { writeVerdict(out, verdict); });
    });
}

} // namespace

void writeJson(llvm::raw_ostream &stream, llvm::ArrayRef<FileReport> reports) {
  json::OStream out(stream, indent);
  out.object([&] {
    out.attribute("version", formatVersion);
    out.attributeArray("files", [&] {
      for (const FileReport &report : reports)
        out.object([&] { writeFile(out, report); });
    });
  });
  stream << "\n";
}

} // namespace opencuda::inspect
