#include "runtime/vgpu/exec/Module.h"

#include "runtime/vgpu/exec/KernelCode.h"
#include "runtime/vgpu/ptx/Parse.h"

#include <algorithm>
#include <cstring>

namespace opencuda::vgpu {
namespace {

using Variables = std::vector<const ptx::Variable *>;

/// The variables that need memory of this kind, with the constant ones together.
Variables variablesIn(const ptx::Module &module, MemoryKind kind) {
  Variables variables;
  for (const ptx::Space space : {ptx::Space::Const, ptx::Space::Global})
    for (const ptx::Variable &variable : module.variables)
      if (variable.space == space && !variable.external &&
          variable.managed == (kind == MemoryKind::HostVisible))
        variables.push_back(&variable);
  return variables;
}

std::optional<Fault> place(jit::ModuleLayout &program, MemoryKind kind,
                           const GlobalAllocator &allocate, std::vector<Global> &globals) {
  const Variables variables = variablesIn(program.module(), kind);
  if (variables.empty())
    return std::nullopt;
  std::vector<std::size_t> offsets;
  std::size_t bytes = 0;
  std::size_t align = 1;
  for (const ptx::Variable *variable : variables) {
    offsets.push_back(jit::alignUp(bytes, variable->align));
    bytes = offsets.back() + std::max<std::size_t>(variable->bytes, 1);
    bytes += moduleObserver ? moduleObserver->gapAfter(variable->bytes) : 0;
    align = std::max(align, variable->align);
  }
  const std::optional<DeviceAddress> start = allocate(kind, bytes, align);
  if (!start)
    return Fault{FaultKind::OutOfMemory,
                 "no room for the module's " + std::to_string(bytes) + " bytes of variables"};
  std::memset(hostView(*start), 0, bytes);
  for (std::size_t i = 0; i < variables.size(); ++i) {
    const ptx::Variable &variable = *variables[i];
    program.place(variable, *start + offsets[i]);
    globals.push_back({std::string(variable.name), *start + offsets[i], variable.bytes,
                       variable.space == ptx::Space::Const, variable.managed});
    if (moduleObserver)
      moduleObserver->placed(globals.back());
  }
  return std::nullopt;
}

std::optional<Fault> initialise(const jit::ModuleLayout &program, const ptx::Variable &variable) {
  const std::optional<DeviceAddress> address = program.addressOf(variable);
  if (!address)
    return std::nullopt;
  std::memcpy(hostView(*address), variable.initial.data(), variable.initial.size());
  for (const ptx::Relocation &relocation : variable.relocations) {
    const ptx::Operand &target = relocation.target;
    const std::optional<DeviceAddress> base =
        target.function ? program.addressOf(*target.function) : program.addressOf(*target.variable);
    if (!base)
      return Fault{FaultKind::InvalidPtx, "PTX line " + std::to_string(variable.line) + ": '" +
                                              std::string(target.variable->name) +
                                              "' is not defined"};
    const std::uint64_t value = (*base + target.value) >> relocation.shift;
    std::memcpy(hostView(*address) + relocation.offset, &value, relocation.bytes);
  }
  return std::nullopt;
}

std::optional<Dim3> shapeDirective(const ptx::Function &function, std::string_view name) {
  const auto found = function.directives.find(name);
  if (found == function.directives.end())
    return std::nullopt;
  Dim3 shape = {1, 1, 1};
  std::copy_n(found->second.begin(), std::min(found->second.size(), shape.size()), shape.begin());
  return shape;
}

Kernel describe(const std::shared_ptr<const jit::ModuleLayout> &program,
                const ptx::Function &function) {
  jit::KernelPlan plan = program->plan(function);
  Kernel kernel{.name = std::string(function.name),
                .parameterBytes = plan.parameterBytes,
                .staticSharedBytes = plan.staticSharedBytes,
                .localBytes = plan.localBytes,
                .requiredBlock = shapeDirective(function, "reqntid"),
                .impliesBlock = function.directives.contains("blocksareclusters")};
  for (const ptx::Operand &parameter : function.parameters)
    kernel.parameters.push_back({plan.offsets[parameter.variable], parameter.variable->bytes});
  if (const std::optional<Dim3> most = shapeDirective(function, "maxntid"))
    kernel.maxThreadsPerBlock = (*most)[0] * (*most)[1] * (*most)[2];
  if (const std::optional<Dim3> registers = shapeDirective(function, "maxnreg"))
    kernel.maxRegisters = registers->front();
  kernel.code = std::make_shared<KernelCode>(program, std::move(plan));
  return kernel;
}

template <typename T> const T *findNamed(const std::vector<T> &sorted, std::string_view name) {
  const auto found = std::ranges::lower_bound(sorted, name, {}, &T::name);
  return found != sorted.end() && found->name == name ? &*found : nullptr;
}

} // namespace

Result<std::unique_ptr<Module>, Fault> Module::load(std::string_view ptx,
                                                    const GlobalAllocator &allocate) {
  Result<std::unique_ptr<ptx::Module>> parsed = ptx::parse(ptx);
  if (!parsed)
    return Fault{FaultKind::InvalidPtx, parsed.error().message};
  const auto program = std::make_shared<jit::ModuleLayout>(std::move(*parsed));
  const ptx::Module &source = program->module();

  auto module = std::make_unique<Module>();
  module->target_ = source.target;
  module->version_ = source.version;
  for (const MemoryKind kind : {MemoryKind::Device, MemoryKind::HostVisible})
    if (std::optional<Fault> fault = place(*program, kind, allocate, module->globals_))
      return *fault;
  for (const ptx::Variable &variable : source.variables)
    if (std::optional<Fault> fault = initialise(*program, variable))
      return *fault;
  for (const ptx::Function &function : source.functions)
    if (function.kernel && function.defined)
      module->kernels_.push_back(describe(program, function));
  std::ranges::sort(module->kernels_, {}, &Kernel::name);
  std::ranges::sort(module->globals_, {}, &Global::name);
  return module;
}

const Kernel *Module::findKernel(std::string_view name) const { return findNamed(kernels_, name); }
const Global *Module::findGlobal(std::string_view name) const { return findNamed(globals_, name); }

} // namespace opencuda::vgpu
