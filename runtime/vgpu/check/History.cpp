#include "runtime/vgpu/check/History.h"

namespace opencuda::vgpu::check {
namespace {

/// Whether the two may be unordered and still be right.
bool mayOverlap(const Record &earlier, const History::Access &access) {
  const Record &later = access.record;
  if (earlier.strong && later.strong)
    return !(earlier.blockScope || later.blockScope) || access.ordering.isInBlock(earlier.thread);
  if (earlier.writes && later.writes)
    return access.changesNothing;
  // A loop around a compare-and-swap starts from a plain read, as in NVIDIA's own guide.
  return earlier.comparesAndSwaps || later.comparesAndSwaps;
}

bool races(const Record &earlier, const History::Access &access) {
  return earlier.date != 0 && earlier.date >= access.since && !mayOverlap(earlier, access) &&
         !access.ordering.precedes(earlier.thread, earlier.date, access.thread);
}

} // namespace

Record &History::Page::at(Role role, std::size_t cell) {
  if (records[role].empty())
    records[role].resize(pageBytes >> cellShift);
  return records[role][cell];
}

void History::Page::splitWords() {
  for (std::vector<Record> &cells : records) {
    if (cells.empty())
      continue;
    cells.resize(pageBytes);
    for (std::size_t byte = pageBytes; byte-- > 0;)
      cells[byte] = cells[byte >> cellShift];
  }
  cellShift = 0;
}

void History::Page::keep(std::size_t cell, const Access &access) {
  const Record &record = access.record;
  if (record.writes) {
    at(record.strong ? StrongWrite : PlainWrite, cell) = record;
    return;
  }
  Record &older = at(OlderRead, cell);
  const bool superseded = older.date == 0 || older.date < access.since ||
                          access.ordering.plainlyPrecedes(older.thread, older.date, access.thread);
  (superseded ? older : at(NewerRead, cell)) = record;
}

History::Page &History::pageOf(std::uint64_t address) {
  const std::uint64_t number = address / pageBytes;
  auto &[known, page] = recent_[number % recent_.size()];
  if (!page || known != number) {
    known = number;
    page = &pages_[number];
  }
  return *page;
}

std::optional<Record> History::add(std::uint64_t address, std::size_t bytes, const Access &access) {
  Page &page = pageOf(address);
  if (bytes >> page.cellShift == 0)
    page.splitWords();
  const unsigned roles = access.record.writes ? roleCount : OlderRead;
  const std::size_t first = address % pageBytes >> page.cellShift;
  std::optional<Record> other;
  for (std::size_t cell = first; cell < first + (bytes >> page.cellShift); ++cell) {
    for (unsigned role = 0; role < roles && !other; ++role)
      if (!page.records[role].empty() && races(page.records[role][cell], access))
        other = page.records[role][cell];
    page.keep(cell, access);
  }
  return other;
}

void History::forget(std::uint64_t address, std::size_t bytes) {
  for (std::uint64_t at = address; at < address + bytes;) {
    Page &page = pageOf(at);
    for (std::vector<Record> &cells : page.records)
      if (!cells.empty())
        cells[at % pageBytes >> page.cellShift] = {};
    at += 1 << page.cellShift;
  }
}

} // namespace opencuda::vgpu::check
