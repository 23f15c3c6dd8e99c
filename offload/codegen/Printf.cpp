#include "offload/codegen/Printf.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace opencuda::codegen {
namespace {

using namespace llvm;

StringRef takeAnyOf(StringRef &text, StringRef characters) {
  StringRef taken = text.take_front(text.find_first_not_of(characters));
  text = text.drop_front(taken.size());
  return taken;
}

StringRef deviceLength(StringRef length, bool isInteger) {
  if (!isInteger)
    return length == "L" ? "" : length; // The GPU's long double is double.
  if (length == "hh")
    return "";
  return is_contained({"z", "t", "j", "q", "L"}, length) ? "ll" : length;
}

void cutToByte(IRBuilder<> &builder, Value *buffer, ByteArgument argument) {
  Value *slot = builder.CreateConstGEP1_32(builder.getInt8Ty(), buffer, argument.offset);
  Value *byte =
      builder.CreateTrunc(builder.CreateLoad(builder.getInt32Ty(), slot), builder.getInt8Ty());
  builder.CreateStore(builder.CreateIntCast(byte, builder.getInt32Ty(), argument.isSigned), slot);
}

void translateLiteral(CallInst &call, StringRef literal) {
  DeviceFormat format = translateFormat(literal);
  if (format.text == literal)
    return;
  IRBuilder<> builder(&call);
  call.setArgOperand(0, builder.CreateGlobalString(format.text, "format"));
  for (ByteArgument argument : format.bytes)
    cutToByte(builder, call.getArgOperand(1), argument);
}

/// A format that is chosen at run time is compared with each literal that needs translating.
void translateChoices(Module &module, ArrayRef<CallInst *> calls) {
  std::vector<std::pair<GlobalVariable *, DeviceFormat>> literals;
  for (GlobalVariable &variable : module.globals())
    if (StringRef text; getConstantStringInfo(&variable, text))
      if (DeviceFormat format = translateFormat(text); format.text != text)
        literals.emplace_back(&variable, format);

  for (auto &[literal, translated] : literals)
    for (CallInst *call : calls) {
      IRBuilder<> builder(call);
      Value *format = call->getArgOperand(0);
      Value *isLiteral = builder.CreateICmpEQ(
          format, builder.CreatePointerBitCastOrAddrSpaceCast(literal, format->getType()));
      call->setArgOperand(
          0, builder.CreateSelect(isLiteral, builder.CreateGlobalString(translated.text, "format"),
                                  format));
      if (translated.bytes.empty())
        continue;
      builder.SetInsertPoint(SplitBlockAndInsertIfThen(isLiteral, call->getIterator(), false));
      for (ByteArgument argument : translated.bytes)
        cutToByte(builder, call->getArgOperand(1), argument);
    }
}

} // namespace

DeviceFormat translateFormat(std::string_view format) {
  DeviceFormat result;
  unsigned offset = 0;
  for (StringRef rest = format; !rest.empty();) {
    char next = rest.front();
    rest = rest.drop_front();
    result.text += next;
    if (next != '%')
      continue;

    StringRef layout = takeAnyOf(rest, "-+ #0123456789.*");
    StringRef length = takeAnyOf(rest, "hlLqjzt");
    StringRef conversion = rest.take_front();
    rest = rest.drop_front(conversion.size());
    bool isInteger = conversion.find_first_of("diouxX") == 0;
    StringRef translated = deviceLength(length, isInteger);
    result.text += (layout + translated + (conversion == "F" ? "f" : conversion)).str();
    result.exceedsVprintf |= conversion == "n" || (length == "L" && !isInteger);
    if (conversion == "%")
      continue;

    offset += 4 * layout.count('*');
    unsigned size = (isInteger && !translated.starts_with("l")) || conversion == "c" ? 4 : 8;
    offset = alignTo(offset, size);
    if (isInteger && length == "hh")
      result.bytes.push_back({offset, conversion == "d" || conversion == "i"});
    offset += size;
  }
  return result;
}

bool holdsPrintfArguments(const AllocaInst &local) {
  const auto *type = dyn_cast<StructType>(local.getAllocatedType());
  return type && type->hasName() && type->getName().starts_with("printf_args");
}

void translatePrintfFormats(Module &module, image::Model model) {
  Function *vprintf = module.getFunction("vprintf");
  if (!vprintf)
    return;
  std::vector<CallInst *> undecided;
  for (User *user : make_early_inc_range(vprintf->users())) {
    auto *call = dyn_cast<CallInst>(user);
    if (!call || call->getCalledFunction() != vprintf)
      continue;
    StringRef literal;
    const bool isLiteral = getConstantStringInfo(call->getArgOperand(0), literal);
    // NVIDIA's vprintf returns the number of arguments, as CUDA documents, and C's that of bytes.
    if (model == image::Model::OpenMP &&
        (!isLiteral || !call->use_empty() || translateFormat(literal).exceedsVprintf))
      call->setCalledFunction(
          module.getOrInsertFunction("__opencuda_vprintf", vprintf->getFunctionType()));
    else if (isLiteral)
      translateLiteral(*call, literal);
    else
      undecided.push_back(call);
  }
  if (!undecided.empty())
    translateChoices(module, undecided);
}

} // namespace opencuda::codegen
