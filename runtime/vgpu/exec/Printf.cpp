#include "runtime/vgpu/exec/Printf.h"

#include "runtime/vgpu/exec/Translation.h"
#include "runtime/vgpu/jit/ModuleLayout.h"

#include <cstdio>
#include <cstring>

namespace opencuda::vgpu {
namespace {

class Formatter {
public:
  Formatter(const char *format, DeviceAddress arguments) : rest_(format), arguments_(arguments) {}

  Printed run() {
    while (!rest_.empty()) {
      printed_.text += take(rest_.find('%'));
      if (!rest_.empty())
        convert();
    }
    return std::move(printed_);
  }

private:
  std::string_view take(std::size_t length) {
    const std::string_view taken = rest_.substr(0, length);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  template <typename T> T nextArgument() {
    offset_ = jit::alignUp(offset_, sizeof(T));
    T value;
    std::memcpy(&value, kernelView(arguments_ + offset_), sizeof value);
    offset_ += sizeof value;
    ++printed_.argumentCount;
    return value;
  }

  template <typename T> void append(const std::string &specification, T value) {
    const int length = std::snprintf(nullptr, 0, specification.c_str(), value);
    if (length <= 0)
      return;
    const std::size_t end = printed_.text.size();
    printed_.text.resize(end + length);
    std::snprintf(&printed_.text[end], length + 1, specification.c_str(), value);
  }

  /// The `%`, flags, width and precision, with each `*` replaced by its argument.
  std::string takeLayout() {
    std::string layout;
    for (const char c : take(rest_.find_first_not_of("-+ #0123456789.*", 1))) {
      if (c != '*') {
        layout += c;
      } else if (const int number = nextArgument<int>(); number < 0 && layout.ends_with('.')) {
        layout.pop_back();
      } else {
        layout += std::to_string(number);
      }
    }
    return layout;
  }

  void convert() {
    const std::string layout = takeLayout();
    const std::string size(take(rest_.find_first_not_of("hljztL")));
    const std::string conversion(take(1));
    const auto isOneOf = [&](const char *letters) {
      return conversion.find_first_of(letters) != std::string::npos;
    };
    if (isOneOf("diouxX") && size.find_first_not_of('h') != std::string::npos)
      append(layout + "ll" + conversion, nextArgument<long long>());
    else if (isOneOf("diouxX"))
      append(layout + size + conversion, nextArgument<int>());
    else if (isOneOf("c"))
      append(layout + conversion, nextArgument<int>());
    else if (isOneOf("fFeEgGaA"))
      append(layout + conversion, nextArgument<double>());
    else if (isOneOf("p"))
      append(layout + conversion, nextArgument<void *>());
    else if (isOneOf("s"))
      append(layout + conversion, kernelString(nextArgument<DeviceAddress>()));
    else
      printed_.text += isOneOf("%") ? conversion : layout + size + conversion;
  }

  std::string_view rest_;
  DeviceAddress arguments_;
  std::size_t offset_ = 0;
  Printed printed_;
};

} // namespace

const char *kernelString(DeviceAddress address) {
  return address ? reinterpret_cast<const char *>(kernelView(address)) : "(null)";
}

Printed formatPrintf(DeviceAddress format, DeviceAddress arguments) {
  if (format == 0)
    return {.argumentCount = -1};
  return Formatter(kernelString(format), arguments).run();
}

} // namespace opencuda::vgpu
