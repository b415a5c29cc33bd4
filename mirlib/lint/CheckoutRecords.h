#pragma once

#include "mirlib/lint/FileContext.h"
#include "mirlib/query/TableGenFacts.h"

namespace mirls {

/// Returns the records of the .td files of \p Run's target, or null without an
/// external llc or a checkout. May block for seconds. llc need not have been
/// built from them, so use them to explain its errors, not to find errors.
std::shared_ptr<const TableGenRecords>
getCheckoutRecords(const RunContext &Run);

} // namespace mirls
