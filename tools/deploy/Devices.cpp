// `opencuda devices`: this machine's GPUs, or the wiring of another from its saved matrix.
#include "driver/support/Errors.h"
#include "driver/support/Files.h"
#include "driver/support/Json.h"
#include "targets/Arch.h"
#include "tools/command/DeviceChoice.h"
#include "tools/command/Table.h"
#include "tools/command/Tools.h"
#include "tools/deploy/Machine.h"
#include "tools/deploy/Subcommands.h"
#include "tools/deploy/Topology.h"

#include <llvm/ADT/StringExtras.h>

#include <set>

namespace opencuda::deploy {
namespace {

namespace json = llvm::json;
using llvm::Expected;
using llvm::StringRef;
using loader::Survey;

/// Where it has both, they list the same GPUs in the same order.
struct Report {
  std::optional<Survey> survey;
  std::optional<Topology> topology;

  size_t size() const { return survey ? survey->gpus.size() : topology->gpus.size(); }
};

/// As nvidia-smi and CUDA_VISIBLE_DEVICES spell it.
std::string uuidOf(const Survey::Gpu &gpu) {
  std::string text = llvm::toHex(gpu.uuid, /*LowerCase=*/true);
  for (const size_t dash : {20, 16, 12, 8})
    text.insert(dash, "-");
  return "GPU-" + text;
}

/// nvidia-smi lists every GPU by its bus; CUDA lists the visible ones, fastest first.
Expected<Topology> inOrderOf(const Survey &survey, const Topology &machine, StringRef uuids) {
  llvm::SmallVector<StringRef> listed;
  llvm::SplitString(uuids, listed);
  std::vector<size_t> rows;
  for (const Survey::Gpu &gpu : survey.gpus) {
    rows.push_back(llvm::find(listed, uuidOf(gpu)) - listed.begin());
    if (rows.back() >= std::min(listed.size(), machine.gpus.size()))
      return failure("nvidia-smi does not list " + uuidOf(gpu));
  }
  Topology visible{.cards = machine.cards};
  for (const size_t row : rows) {
    Topology::Gpu &gpu = visible.gpus.emplace_back(machine.gpus[row]);
    gpu.gpuLinks.clear();
    for (const size_t column : rows)
      gpu.gpuLinks.push_back(machine.gpus[row].gpuLinks[column]);
  }
  return visible;
}

/// The driver tells whether two GPUs can be peers, but not what joins them.
Expected<Topology> askNvidiaSmi(const Survey &survey) {
  const auto program = findTool("nvidia-smi");
  if (!program)
    return failure("nvidia-smi is not on the PATH");
  auto matrix = outputOf({*program, "topo", "-m"});
  auto machine = matrix ? parseTopology(*matrix) : matrix.takeError();
  if (!machine)
    return machine;
  auto uuids = outputOf({*program, "--query-gpu=uuid", "--format=csv,noheader"});
  return uuids ? inOrderOf(survey, *machine, *uuids) : uuids.takeError();
}

Expected<Report> reportOnThisMachine() {
  Report report;
  if (llvm::Error error = surveyMachine().moveInto(report.survey))
    return error;
  if (!report.survey->problem.empty())
    return failure(report.survey->problem);
  if (!report.survey->isVirtual)
    if (llvm::Error error = askNvidiaSmi(*report.survey).moveInto(report.topology))
      warn("the links are not known: " + toString(std::move(error)));
  return report;
}

Expected<Report> reportOnFile(StringRef path) {
  auto text = readFile(path);
  if (!text)
    return text.takeError();
  auto topology = parseTopology(*text);
  if (!topology)
    return failure(path + ": " + toString(topology.takeError()));
  return Report{.topology = std::move(*topology)};
}

void writeDevices(llvm::raw_ostream &out, const Report &report) {
  std::vector<Row> rows{{"device"}};
  if (report.survey)
    llvm::append_values(rows[0], "name", "arch", "multiprocessors", "memory");
  if (report.topology)
    llvm::append_values(rows[0], "CPUs", "NUMA node", "nearest network cards");
  for (size_t number = 0; number < report.size(); ++number) {
    Row &row = rows.emplace_back(Row{std::to_string(number)});
    if (report.survey) {
      const Survey::Gpu &gpu = report.survey->gpus[number];
      llvm::append_values(
          row, gpu.name, targets::Arch{gpu.sm}.name(), std::to_string(gpu.multiprocessors),
          llvm::formatv("{0:f1} GiB", static_cast<double>(gpu.memoryBytes) / (1 << 30)).str());
    }
    if (report.topology) {
      const Topology::Gpu &gpu = report.topology->gpus[number];
      for (const std::string &cell :
           {gpu.cpus, gpu.numaNode, llvm::join(report.topology->nearestCards(gpu), ", ")})
        row.push_back(cell.empty() ? "-" : cell);
    }
  }
  writeTable(out, report.survey ? "lllrr" : "", rows);
}

void writeMatrix(llvm::raw_ostream &out, StringRef title, size_t size,
                 llvm::function_ref<std::string(size_t from, size_t to)> cell) {
  std::vector<Row> rows{{""}};
  for (size_t from = 0; from < size; ++from) {
    rows[0].push_back(std::to_string(from));
    Row &row = rows.emplace_back(Row{std::to_string(from)});
    for (size_t to = 0; to < size; ++to)
      row.push_back(from == to ? "-" : cell(from, to));
  }
  writeTable(out << '\n' << title << ":\n", "", rows);
}

void writeLinks(llvm::raw_ostream &out, const Topology &topology) {
  std::set<std::string> used;
  writeMatrix(out, "Links", topology.gpus.size(), [&](size_t from, size_t to) {
    return *used.insert(topology.gpus[from].gpuLinks[to]).first;
  });
  out << '\n';
  for (const std::string &link : used)
    out << "  " << link << ": " << linkMeaning(link) << '\n';
  for (const std::vector<size_t> &group : topology.nvlinkGroups())
    out << llvm::formatv("  NVLink joins devices {0}\n",
                         llvm::make_range(group.begin(), group.end()));
}

void writeText(llvm::raw_ostream &out, const Report &report) {
  if (report.survey)
    out << (report.survey->isVirtual ? "Virtual GPUs, posing as driver " : "NVIDIA driver ")
        << targets::driverText(report.survey->driverVersion) << ":\n";
  writeDevices(out, report);
  if (report.size() < 2)
    return;
  if (report.survey)
    writeMatrix(out, "Peer access, from the row's kernels to the column's memory", report.size(),
                [&](size_t from, size_t to) {
                  return report.survey->gpus[from].reaches[to] ? "yes" : "no";
                });
  if (report.topology)
    writeLinks(out, *report.topology);
}

json::Value textOrNull(const std::string &text) {
  return text.empty() ? json::Value(nullptr) : jsonText(text);
}

json::Object describeDevice(const Report &report, size_t number) {
  json::Object device{{"device", number}};
  if (report.survey) {
    const Survey::Gpu &gpu = report.survey->gpus[number];
    device["name"] = jsonText(gpu.name);
    device["arch"] = targets::Arch{gpu.sm}.name();
    device["uuid"] = uuidOf(gpu);
    device["multiprocessors"] = gpu.multiprocessors;
    device["memory_bytes"] = gpu.memoryBytes;
    device["peer_access"] = json::Array(gpu.reaches);
  }
  if (report.topology) {
    const Topology::Gpu &gpu = report.topology->gpus[number];
    device["links"] = gpu.gpuLinks;
    device["cpus"] = textOrNull(gpu.cpus);
    device["numa_node"] = textOrNull(gpu.numaNode);
    device["nearest_cards"] =
        json::Array(llvm::map_range(report.topology->nearestCards(gpu), jsonText));
  }
  return device;
}

json::Object describe(const Report &report) {
  json::Array devices;
  for (size_t number = 0; number < report.size(); ++number)
    devices.push_back(describeDevice(report, number));
  json::Object root{{"version", 1}, {"devices", std::move(devices)}};
  if (report.survey) {
    root["virtual"] = report.survey->isVirtual;
    root["driver_cuda"] = targets::cudaVersionText(report.survey->driverVersion);
  }
  if (report.topology)
    root["nvlink_groups"] = report.topology->nvlinkGroups();
  return root;
}

Expected<int> run(const Arguments &arguments) {
  std::vector<std::string> files = arguments.values("--topology");
  llvm::append_range(files, arguments.operands);
  const auto devices = arguments.value("--devices");
  if (files.size() + devices.has_value() > 1)
    return usageError("give one saved matrix or --devices, not several");
  if (devices)
    if (llvm::Error error = chooseDevices(*devices).takeError())
      return error;
  auto report = files.empty() ? reportOnThisMachine() : reportOnFile(files.front());
  if (!report)
    return report.takeError();
  if (arguments.has("--json"))
    llvm::outs() << printed(describe(*report));
  else
    writeText(llvm::outs(), *report);
  return 0;
}

constexpr Subcommand::Option options[] = {
    devicesOption,
    {"--topology", "FILE", "The same as naming FILE; - is standard input"},
    jsonOption,
};

} // namespace

const Subcommand devicesCommand = {
    .name = "devices",
    .summary = "List the GPUs, real or virtual, and the links between them",
    .operands = "[FILE]",
    .description = R"(
Lists the GPUs that a program would get here, and which of them can be peers. With
FILE, the saved output of `nvidia-smi topo -m`, it describes that machine instead.)",
    .options = options,
    .example = "opencuda devices --devices sm_80,sm_90,sm_90",
    .run = run,
};

} // namespace opencuda::deploy
