// The binary encoding of a TableGen job and its result. A result has hundreds
// of thousands of values, for which JSON would take longer than TableGen does.
#pragma once

#include "mirlib/backend/TableGen.h"

namespace mirls {

std::string serializeTableGenJob(const TableGenJob &Job);
TableGenJob deserializeTableGenJob(StringRef Bytes);

/// Omits TableGenResult::Error and TableGenResult::Failure.
std::string serializeTableGenResult(const TableGenResult &Result);
/// Values that are missing from \p Bytes are zero or empty.
TableGenResult deserializeTableGenResult(StringRef Bytes);

} // namespace mirls
