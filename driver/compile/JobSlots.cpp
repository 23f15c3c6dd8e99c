#include "driver/compile/JobSlots.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Threading.h>

#include <fcntl.h>
#include <unistd.h>

namespace opencuda {
namespace {

namespace fs = llvm::sys::fs;

/// `address` is "fifo:PATH", or the two descriptors of a pipe. Returns -1 if it is out of reach.
int openJobserver(llvm::StringRef address) {
  std::string path;
  if (address.consume_front("fifo:")) {
    path = address;
  } else {
    // Opened anew, so that not blocking is our choice alone. Where make has closed the
    // descriptors, their numbers may now belong to other files.
    const auto [reader, writer] = address.split(',');
    path = ("/proc/self/fd/" + reader).str();
    if (!fs::equivalent(path, "/proc/self/fd/" + writer))
      return -1;
  }
  if (fs::get_file_type(path) != fs::file_type::fifo_file)
    return -1;
  return open(path.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC);
}

} // namespace

JobSlots::JobSlots(unsigned width)
    : width_(llvm::hardware_concurrency(width).compute_thread_count()) {
  const std::string flags = llvm::sys::Process::GetEnv("MAKEFLAGS").value_or("");
  const llvm::StringRef address =
      llvm::StringRef(flags).rsplit("--jobserver-auth=").second.split(' ').first;
  if (address.empty())
    return;
  jobserver_ = openJobserver(address);
  // make is filling the cores itself, and has counted us as one job.
  if (jobserver_ < 0 && width == 0)
    width_ = 1;
}

JobSlots::~JobSlots() {
  keepOnly(0);
  if (jobserver_ >= 0)
    close(jobserver_);
}

bool JobSlots::admit(size_t running) {
  if (running >= width_)
    return false;
  if (jobserver_ < 0 || running <= tokens_.size())
    return true;
  char token = 0;
  if (read(jobserver_, &token, 1) != 1)
    return false;
  tokens_ += token;
  return true;
}

void JobSlots::keepOnly(size_t running) {
  for (; !tokens_.empty() && tokens_.size() >= running; tokens_.pop_back())
    std::ignore = write(jobserver_, &tokens_.back(), 1);
}

} // namespace opencuda
