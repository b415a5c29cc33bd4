// The output formats of `mirls why`.
#pragma once

#include "cli/ExpandReport.h"
#include "mirlib/ide/Why.h"

namespace mirls {

struct WhyReport : ExpandReport {
  std::vector<WhyEntry> Entries;
  /// Reads the debug information of the function's file.
  const DebugLocationReader *Locations = nullptr;
  /// The result of addPatternCandidates().
  std::string TableGenErrorMessage;
};

std::string formatWhyAsText(ArrayRef<WhyReport> Reports);
std::string formatWhyAsJson(ArrayRef<WhyReport> Reports);

} // namespace mirls
