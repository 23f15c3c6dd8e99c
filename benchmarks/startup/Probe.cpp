// Launches one kernel, and tells what it took to get there. Link with
// --wrap=__cudaRegisterFatBinary. With WATCH set, the pages of every image are made unreadable
// before the runtime hears of them.
#include <link.h>
#include <sys/mman.h>

#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <vector>

int (*launchOne)();

namespace {

constexpr std::uintptr_t pageBytes = 4096;

struct Image {
  /// The pages that hold nothing else.
  char *begin, *end;
  bool isPtx;
  std::uint32_t sm;
  bool wasRead;
};

std::vector<Image> &images() {
  static std::vector<Image> all;
  return all;
}

template <typename T> T fieldAt(const char *record, int offset) {
  T value;
  std::memcpy(&value, record + offset, sizeof value);
  return value;
}

char *pageOf(char *address) { return address - std::uintptr_t(address) % pageBytes; }

void noteRead(int, siginfo_t *fault, void *) {
  for (Image &image : images())
    if (fault->si_addr >= image.begin && fault->si_addr < image.end) {
      image.wasRead = true;
      mprotect(image.begin, image.end - image.begin, PROT_READ);
      return;
    }
  std::abort();
}

/// The offsets are those of NVIDIA's container, read here without the product's help.
void watch(char *fatbin) {
  struct sigaction action = {};
  action.sa_sigaction = noteRead;
  action.sa_flags = SA_SIGINFO;
  sigaction(SIGSEGV, &action, nullptr);
  char *entry = fatbin + fieldAt<std::uint16_t>(fatbin, 6);
  for (char *last = entry + fieldAt<std::uint64_t>(fatbin, 8); entry < last;) {
    char *payload = entry + fieldAt<std::uint32_t>(entry, 4);
    char *next = payload + fieldAt<std::uint64_t>(entry, 8);
    const Image image = {pageOf(payload + pageBytes - 1), pageOf(next),
                         fieldAt<std::uint16_t>(entry, 0) == 1, fieldAt<std::uint32_t>(entry, 28),
                         false};
    if (image.begin < image.end && mprotect(image.begin, image.end - image.begin, PROT_NONE) == 0)
      images().push_back(image);
    entry = next;
  }
}

int printLibrary(dl_phdr_info *library, size_t, void *) {
  std::printf("library %s\n", library->dlpi_name);
  return 0;
}

} // namespace

extern "C" void **__real___cudaRegisterFatBinary(void *wrapper);

extern "C" void **__wrap___cudaRegisterFatBinary(void *wrapper) {
  if (std::getenv("WATCH"))
    watch(fieldAt<char *>(static_cast<char *>(wrapper), 8));
  return __real___cudaRegisterFatBinary(wrapper);
}

int main() {
  const int status = launchOne();
  std::printf("milliseconds %.2f\n", 1e3 * std::clock() / CLOCKS_PER_SEC);
  std::printf("watched %zu\n", images().size());
  for (const Image &image : images())
    if (image.wasRead)
      std::printf("read %s sm_%u\n", image.isPtx ? "PTX" : "cubin", image.sm);
  dl_iterate_phdr(printLibrary, nullptr);
  return status;
}
