// How many jobs may run at once: one for each core, and under `make -j` only as many as make has
// tokens for. LLVM's jobserver client would print a warning in every recipe that make 4.3 keeps
// its pipe from, which is nearly all of them.
#pragma once

#include <string>

namespace opencuda {

class JobSlots {
public:
  /// `width` is the user's bound, or 0.
  explicit JobSlots(unsigned width);
  JobSlots(const JobSlots &) = delete;
  ~JobSlots();

  /// Whether another job may start beside those that run.
  bool admit(size_t running);
  /// Gives make back the tokens that these jobs do not need.
  void keepOnly(size_t running);
  /// Whether a slot may come free before any of these jobs ends.
  bool mayGrow(size_t running) const { return jobserver_ >= 0 && running < width_; }

private:
  unsigned width_;
  int jobserver_ = -1;
  /// The first job needs none: it runs on the token that make spent on this process.
  std::string tokens_;
};

} // namespace opencuda
