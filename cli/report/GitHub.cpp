#include "cli/Command.h"
#include "cli/GitHistory.h"
#include "cli/report/Report.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace mirls {

/// A line break would start another command, and in a property a colon or a
/// comma would end the value.
static std::string percentEncode(StringRef Text,
                                 StringRef SpecialChars = "%\r\n") {
  std::string Encoded;
  for (char C : Text)
    if (SpecialChars.contains(C))
      Encoded += "%" + llvm::toHex(StringRef(&C, 1));
    else
      Encoded += C;
  return escapeControlChars(Encoded);
}

std::string formatAsGitHubAnnotations(FindingList Findings) {
  std::string Commands;
  llvm::raw_string_ostream OS(Commands);
  for (const ReportedFinding &Finding : Findings) {
    const ReportedFinding::Span &Loc = Finding.Loc;
    // GitHub resolves the path against the repository's root.
    const std::string Path =
        getRepositoryRelativePath(Finding.Path)
            .value_or(
                llvm::sys::path::remove_leading_dotslash(Finding.Path).str());
    OS << "::"
       << (Finding.Level == Severity::Info ? "notice"
                                           : getSeverityName(Finding.Level))
       << " file=" << percentEncode(Path, "%\r\n:,") << ",line=" << Loc.Line
       << ",endLine=" << Loc.EndLine;
    // GitHub accepts columns only for a single-line range.
    if (Loc.Line == Loc.EndLine)
      OS << ",col=" << Loc.Column << ",endColumn=" << Loc.EndColumn;
    OS << ",title=" << Finding.Rule << "::" << percentEncode(Finding.Message)
       << '\n';
  }
  return Commands;
}

} // namespace mirls
