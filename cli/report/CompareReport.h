// Prints the result of `mirls compare` as text, JSON or Markdown.
#pragma once

#include "mirlib/test/compare/CompareTest.h"

namespace mirls {

struct ComparisonReport {
  /// The compiler and the extra flags of each side.
  std::string BeforeName, AfterName;
  std::vector<FunctionChange> Changes;
  /// Includes the functions that did not change.
  size_t FunctionCount = 0;
};

// The text format is each change, followed by the summary.
void printFunctionChange(const FunctionChange &Change);
void printComparisonSummary(const ComparisonReport &Report);

void printComparisonAsJson(const ComparisonReport &Report);
void printComparisonAsMarkdown(const ComparisonReport &Report);

} // namespace mirls
