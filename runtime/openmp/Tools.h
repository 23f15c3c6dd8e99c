// OMPT tools. libomptarget makes their target callbacks, but takes its caller for the program, and
// its caller is this library. So the callbacks pass through here, and get the program's address.
#pragma once

namespace opencuda::openmp {

/// While it lives, tools are told that the program's call returns to `address`.
class CallSite {
public:
  explicit CallSite(const void *address);
  ~CallSite();
  CallSite(const CallSite &) = delete;
  CallSite &operator=(const CallSite &) = delete;

private:
  const void *outer_;
};

/// What dlsym would give libomptarget, when it looks in libomp for the way to a tool.
void *findToolConnector(const char *name);

} // namespace opencuda::openmp
