// Helpers for the JSON reports.
#pragma once

#include "cli/report/Report.h"
#include <nlohmann/json.hpp>

namespace mirls {

/// Returns \p Value indented and with a trailing newline. Invalid UTF-8 is
/// replaced.
std::string dumpJson(const nlohmann::ordered_json &Value);

/// Returns an array with each of \p Entries on one line.
std::string formatJsonArray(ArrayRef<nlohmann::ordered_json> Entries);

/// Sets `line`, `column`, `endLine` and `endColumn`.
void addSpan(nlohmann::ordered_json &Object, const ReportedFinding::Span &Loc);

} // namespace mirls
