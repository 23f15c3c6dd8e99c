// The latest accesses to each word of some memory, and which of them a new one races with.
#pragma once

#include "runtime/vgpu/check/Ordering.h"

#include <optional>

namespace opencuda::vgpu::check {

struct [[gnu::packed]] Record {
  ThreadId thread;
  /// 0 for no access.
  Date date : 38;
  /// The index of the site that a report names.
  std::uint64_t site : 22;
  bool writes : 1;
  bool strong : 1;
  bool blockScope : 1;
  bool comparesAndSwaps : 1;
};

class History {
public:
  struct Access {
    Record record;
    /// Within the block of `ordering`.
    unsigned thread;
    const Ordering &ordering;
    /// Older records are of memory that has since been put to another use.
    Date since = 0;
    /// It stores what is there already.
    bool changesNothing = false;
  };

  /// The range is aligned to its size. Gives an earlier access that races with this one.
  std::optional<Record> add(std::uint64_t address, std::size_t bytes, const Access &access);
  void forget(std::uint64_t address, std::size_t bytes);

private:
  static constexpr std::size_t pageBytes = 1024;
  enum Role { PlainWrite, StrongWrite, OlderRead, NewerRead, roleCount };

  /// A cell is a word, or a byte once part of a word has been accessed.
  struct Page {
    unsigned cellShift = 2;
    /// By role and then by cell; empty until needed.
    std::array<std::vector<Record>, roleCount> records;

    Record &at(Role role, std::size_t cell);
    void splitWords();
    void keep(std::size_t cell, const Access &access);
  };

  Page &pageOf(std::uint64_t address);

  std::unordered_map<std::uint64_t, Page> pages_;
  std::array<std::pair<std::uint64_t, Page *>, 61> recent_ = {};
};

} // namespace opencuda::vgpu::check
