// The expressions of REQUIRES, UNSUPPORTED and XFAIL lines, and of `%if`.
#pragma once

#include "mirlib/support/LLVM.h"
#include <cstdint>
#include <string>
#include <vector>

namespace mirls {

/// lit's `available_features`.
struct FeatureSet {
  std::vector<std::string> Available;
  /// The features whose availability mirls cannot determine.
  std::vector<std::string> Unknown;
};

/// Ordered so that `&&` is the minimum and `||` the maximum of the first three.
enum class ConditionValue : uint8_t {
  False,
  /// The value depends on an unknown feature or on an unsupported regex.
  Unknown,
  True,
  Malformed,
};

/// Evaluates `asserts && !(target={{.*}}-aix || system-windows)` as lit does.
ConditionValue evaluateCondition(StringRef Expression,
                                 const FeatureSet &Features);

} // namespace mirls
