#include "tools/binary/Names.h"
#include "tools/inspect/Summary.h"

#include <llvm/Support/JSON.h>

namespace opencuda::inspect {
namespace {

namespace json = llvm::json;

json::Value driverValue(std::optional<targets::CudaVersion> driver) {
  return driver ? json::Value(targets::cudaVersionText(*driver)) : nullptr;
}

void writeKernel(json::OStream &out, const Kernel &kernel) {
  out.attribute("name", asUnicode(kernel.name));
  out.attribute("demangled", asUnicode(demangle(kernel.name)));
  out.attribute("registers", kernel.registers);
  out.attribute("shared_bytes", kernel.sharedBytes);
  out.attribute("constant_bytes", kernel.constantBytes);
  out.attribute("stack_bytes", kernel.stackBytes);
  out.attribute("spills", kernel.spills);
  out.attribute("code_bytes", kernel.codeBytes);
}

void writeEntry(json::OStream &out, const Entry &entry, const Module &module, size_t moduleIndex,
                const Request &request) {
  out.attribute("kind", kindName(entry.kind()));
  out.attribute("arch", entry.image.arch.name());
  out.attribute("model", llvm::StringRef(image::modelName(entry.image.model)));
  out.attribute("bytes", entry.image.size);
  out.attribute("stored_bytes", entry.storedBytes());
  out.attribute("module", moduleIndex);
  out.attribute("offset", entry.offset);
  if (!module.member.empty())
    out.attribute("member", asUnicode(module.member));
  if (entry.kind() == Kind::Ptx) {
    out.attribute("ptx_version", entry.image.ptxVersion.text());
    out.attribute("virtual_only", entry.image.virtualOnly);
  }
  out.attribute("oldest_driver", driverValue(entry.oldestDriver()));
  out.attributeArray("runs_on", [&] {
    for (const unsigned sm : entry.runsOn())
      out.value(targets::Arch{sm}.name());
  });
  if (entry.kernels && request.kernels)
    out.attributeArray("kernels", [&] {
      for (const Kernel &kernel : *entry.kernels)
        out.object([&] { writeKernel(out, kernel); });
    });
}

void writeNames(json::OStream &out, llvm::StringRef key, llvm::ArrayRef<std::string> names) {
  out.attributeArray(key, [&] {
    for (const std::string &name : names)
      out.value(asUnicode(name));
  });
}

void writeVerdict(json::OStream &out, const Verdict &verdict) {
  const Gpu &gpu = verdict.gpu;
  out.attribute("arch", gpu.archName());
  if (!gpu.product.empty())
    out.attribute("product", gpu.product);
  if (gpu.count)
    out.attribute("count", gpu.count);
  if (gpu.driverBranch) {
    out.attribute("installed_driver", driverValue(targets::cudaVersionOfDriver(*gpu.driverBranch)));
    out.attribute("driver_needed", driverValue(verdict.driverNeeded));
  }
  out.attribute("runs", verdict.runs());
  out.attribute("chosen", verdict.chosen);
  out.attribute("driver", driverValue(verdict.driver));
  out.attribute("oldest_driver", driverValue(verdict.oldestDriver));
  out.attribute("missing_modules", verdict.missing);
  writeNames(out, "failing_libraries", verdict.failingParts);
}

void writeShares(json::OStream &out, llvm::StringRef key, llvm::ArrayRef<Share> shares) {
  out.attributeArray(key, [&] {
    for (const Share &share : shares)
      out.value(
          json::Object{{"name", share.name}, {"bytes", share.bytes}, {"images", share.images}});
  });
}

void writeFile(json::OStream &out, const FileReport &report, const Request &request) {
  out.attribute("path", asUnicode(report.path));
  if (!report.error.empty())
    out.attribute("error", asUnicode(report.error));
  out.attributeArray("images", [&] {
    if (report.contents)
      for (const auto &[index, module] : llvm::enumerate(report.contents->modules))
        for (const Entry &entry : module.entries)
          out.object([&] { writeEntry(out, entry, module, index, request); });
  });
  if (request.sizes) {
    writeShares(out, "size_by_arch", sizeByArch(report));
    writeShares(out, "size_by_kernel", sizeByKernel(report));
  }
  if (report.verdicts.empty())
    return;
  out.attributeArray("require", [&] {
    for (const Verdict &verdict : report.verdicts)
      out.object([&] { writeVerdict(out, verdict); });
  });
  out.attributeArray("libraries", [&] {
    for (const FileReport &library : report.parts)
      out.object([&] { writeFile(out, library, {}); });
  });
  writeNames(out, "unfound_libraries", report.unfoundLibraries);
}

} // namespace

void printJson(llvm::raw_ostream &stream, llvm::function_ref<void(json::OStream &)> writeFields) {
  constexpr int version = 1;
  constexpr unsigned indent = 2;
  json::OStream out(stream, indent);
  out.object([&] {
    out.attribute("version", version);
    writeFields(out);
  });
  stream << "\n";
}

void writeJson(llvm::raw_ostream &stream, llvm::ArrayRef<FileReport> reports,
               const Request &request) {
  printJson(stream, [&](json::OStream &out) {
    out.attributeArray("files", [&] {
      for (const FileReport &report : reports)
        for (const FileReport &file :
             report.isFolder && !report.parts.empty() ? llvm::ArrayRef(report.parts) : report)
          out.object([&] { writeFile(out, file, request); });
    });
  });
}

} // namespace opencuda::inspect
