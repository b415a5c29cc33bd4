// The output formats of `mirls lint`.
#pragma once

#include "mirlib/source/SourceFile.h"
#include "mirlib/support/Diagnostic.h"

namespace mirls {

/// A finding that does not reference its SourceFile. Lines and columns are
/// 1-based, and columns count code points.
struct ReportedFinding {
  struct Span {
    uint32_t Line, Column, EndLine, EndColumn;
  };
  struct ReportedFix {
    std::string Title;
    bool IsSafe;
    std::vector<std::pair<Span, std::string>> Edits;
  };

  ReportedFinding(const SourceFile &File, Diagnostic Diag);

  std::string Path;
  Span Loc;
  Severity Level;
  std::string Rule, Message;
  std::vector<ReportedFix> Fixes;
  /// The finding's first source line, split at the start and the end of its
  /// range. Each part is truncated to about ContextBytes.
  std::string LinePrefix, HighlightedText, LineSuffix;
};

using FindingList = ArrayRef<ReportedFinding>;

/// Prints \p Findings as compiler-style diagnostics, in color if \p OS is a
/// terminal.
void printText(llvm::raw_ostream &OS, FindingList Findings);
std::string formatAsJson(FindingList Findings);
/// Returns SARIF 2.1.0. \p IsComplete is true if every file could be checked.
std::string formatAsSarif(FindingList Findings, bool IsComplete);
/// Returns GitHub Actions workflow commands.
std::string formatAsGitHubAnnotations(FindingList Findings);

} // namespace mirls
