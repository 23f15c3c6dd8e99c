// What the shape of C's control flow allows in Rust.
#pragma once

#include "tools/migrate/rust/Prepare.h"

namespace opencuda::migrate::rust {

/// A `for` statement that is a loop over a range.
struct Range {
  const device::Variable *counter = nullptr;
  device::Expression from, to;
  bool isInclusive = false;
  bool isReversed = false;
  /// Positive. Unset for 1.
  std::optional<device::Expression> step;
};

std::optional<Range> rangeOf(const device::Statement &loop, const Body &body);

/// The labels of a switch that lead to one place, and all that runs from there.
struct Arm {
  std::vector<const device::Statement *> labels;
  /// Without a last `break`.
  std::vector<device::Statement> body;
  bool isDefault = false;
};

/// The default one comes last, and is always there.
std::vector<Arm> armsOf(const device::Statement &choice);

/// What a switch matches on: before its promotion, if the labels are enumerators or characters.
device::Expression subjectOf(const device::Statement &choice);
/// A label's value as a pattern of that type.
device::Expression caseValue(const device::Expression &value, const device::Type &type);

/// Whether a Break or a Continue among them leaves the statement that they are the body of.
bool jumpsOut(llvm::ArrayRef<device::Statement> body, device::Statement::Kind jump);
/// Whether Rust, too, sees that their end is never reached.
bool neverEnds(llvm::ArrayRef<device::Statement> statements);
bool isEndless(const device::Statement &loop);
/// A Block that only carries comments.
bool isEmpty(const device::Statement &statement);

} // namespace opencuda::migrate::rust
