#include "offload/codegen/Printf.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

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
  std::vector<std::pair<GlobalVariable *, std::string>> literals;
  for (GlobalVariable &variable : module.globals())
    if (StringRef text; getConstantStringInfo(&variable, text))
      if (DeviceFormat format = translateFormat(text); format.text != text)
        literals.emplace_back(&variable, format.text);

  for (auto &[literal, text] : literals)
    for (CallInst *call : calls) {
      IRBuilder<> builder(call);
      Value *format = call->getArgOperand(0);
      Value *isLiteral = builder.CreateICmpEQ(
          format, builder.CreatePointerBitCastOrAddrSpaceCast(literal, format->getType()));
      call->setArgOperand(
          0, builder.CreateSelect(isLiteral, builder.CreateGlobalString(text, "format"), format));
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

void translatePrintfFormats(Module &module) {
  Function *vprintf = module.getFunction("vprintf");
  if (!vprintf)
    return;
  std::vector<CallInst *> undecided;
  for (User *user : vprintf->users()) {
    auto *call = dyn_cast<CallInst>(user);
    if (!call || call->getCalledFunction() != vprintf)
      continue;
    if (StringRef literal; getConstantStringInfo(call->getArgOperand(0), literal))
      translateLiteral(*call, literal);
    else
      undecided.push_back(call);
  }
  if (!undecided.empty())
    translateChoices(module, undecided);
}

} // namespace opencuda::codegen
