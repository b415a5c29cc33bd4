#pragma once

#include "mirlib/support/LLVM.h"
#include <optional>

namespace mirls {

/// How a query matches a name, ignoring case. A lower value is a better match.
enum class NameMatchKind { Exact, Prefix, Substring, Subsequence };

std::optional<NameMatchKind> matchName(StringRef Query, StringRef Name);

} // namespace mirls
