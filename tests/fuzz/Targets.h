// The fuzz targets, which check invariants of each parser for arbitrary bytes.
// libFuzzer and the seeded tests both call them. A target throws if an
// invariant is violated.
#pragma once

#include "mirlib/support/LLVM.h"

namespace mirls::fuzz {

struct Target {
  llvm::StringLiteral Name;
  void (*Run)(StringRef Bytes);
  /// Returns a valid seed input.
  std::string (*GetSeed)();
};

ArrayRef<Target> getTargets();

} // namespace mirls::fuzz
