#include "runtime/vgpu/ptx/Ast.h"

namespace opencuda::vgpu::ptx {

std::string Instruction::name() const {
  std::string text(opcode);
  for (const std::string_view modifier : modifiers)
    text.append(".").append(modifier);
  return text;
}

std::string Module::describeLine(unsigned line) const {
  std::string place = "PTX line " + std::to_string(line);
  for (const Function &function : functions)
    for (const Instruction &instruction : function.body)
      if (const auto [file, sourceLine] = instruction.source;
          instruction.line == line && sourceLine != 0 && files.contains(file))
        return place + ", " + std::string(files.at(file)) + ":" + std::to_string(sourceLine);
  return place;
}

} // namespace opencuda::vgpu::ptx
