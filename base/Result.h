// Errors as values, for the code that does not link LLVM.
#pragma once

#include <string>
#include <utility>
#include <variant>

namespace opencuda {

struct Failure {
  std::string message;
};

template <typename T, typename E = Failure> class [[nodiscard]] Result {
public:
  Result(T value) : state_(std::in_place_index<0>, std::move(value)) {}
  Result(E error) : state_(std::in_place_index<1>, std::move(error)) {}

  explicit operator bool() const { return state_.index() == 0; }
  T &operator*() { return std::get<0>(state_); }
  const T &operator*() const { return std::get<0>(state_); }
  T *operator->() { return &**this; }
  const T *operator->() const { return &**this; }
  const E &error() const { return std::get<1>(state_); }

private:
  std::variant<T, E> state_;
};

} // namespace opencuda
