// Tells when every running block of the process has long done nothing but poll.
#pragma once

namespace opencuda::vgpu::check {

/// Of one block.
class Stall {
public:
  Stall() = default;
  Stall(const Stall &) = delete;
  ~Stall() { end(); }

  void begin() { become(State::Working); }
  void end() { become(State::Ended); }

  void progress() {
    fruitless_ = 0;
    if (state_ != State::Working)
      become(State::Working);
  }

  /// A thread has read what it had read before; `onlyWaits` if its loop can do nothing else.
  /// True when that has gone on for too long.
  bool pollInVain(bool onlyWaits);

private:
  enum class State { Ended, Working, Stalled };

  void become(State state);

  State state_ = State::Ended;
  unsigned fruitless_ = 0;
  bool mayBeWorking_ = false;
};

} // namespace opencuda::vgpu::check
