// Helpers shared by the lint rule tests.
#pragma once

#include "mirlib/lint/Fixer.h"
#include "mirlib/support/Diff.h"
#include "tests/support/Catch.h"
#include "tests/support/Fixture.h"
#include "tests/support/LLVMVersion.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls::test::linting {

inline constexpr const char *AArch64 = "-mtriple=aarch64";
inline constexpr const char *Arm = "-mtriple=armv7";
inline constexpr const char *Thumb = "-mtriple=thumbv7m";
inline constexpr const char *RiscV = "-mtriple=riscv64";
inline constexpr const char *X86 = "-mtriple=x86_64";

inline std::vector<Diagnostic> lintText(StringRef Text,
                                        const LintOptions &Options = {}) {
  return getValueOrThrow(runLinter(*SourceFile::parse("test.mir", Text),
                                   getTestContext(), Options));
}

inline std::string formatDiagnosticList(ArrayRef<Diagnostic> Diags) {
  std::string Text;
  for (const Diagnostic &Diag : Diags)
    Text += formatv("{0}: {1}: {2} [{3}]\n", Diag.Loc.Begin.Line + 1,
                    getSeverityName(Diag.Level), Diag.Message, Diag.Rule);
  return Text;
}

/// Asserts that the only errors and warnings are one diagnostic of \p RuleName
/// at each range marked in \p MarkedText, and that the first message contains
/// \p ExpectedSubstring. Returns those diagnostics.
inline std::vector<Diagnostic>
checkDiagnostics(StringRef MarkedText, StringRef RuleName = "",
                 StringRef ExpectedSubstring = "") {
  if (!HasX86 && MarkedText.contains(X86))
    return {};
  const Fixture F(MarkedText);
  std::vector<Diagnostic> Diags = lintText(F.Text);
  INFO(F.Text << formatDiagnosticList(Diags));
  llvm::erase_if(Diags, [](auto &D) { return D.Level == Severity::Info; });
  std::vector<Range> ActualRanges;
  for (const Diagnostic &D : Diags) {
    ActualRanges.push_back(D.Loc);
    CHECK(D.Rule == RuleName);
  }
  REQUIRE(ActualRanges == F.Ranges);
  if (!Diags.empty())
    CHECK_CONTAINS(Diags.front().Message, ExpectedSubstring);
  return Diags;
}

inline std::string getFixedText(StringRef Text) {
  return getValueOrThrow(applySafeFixes(SourceFile::parse("test.mir", Text),
                                        getTestContext(), {}))
      .File->getText();
}

/// Asserts that --fix converts \p Input to \p Expected, with LF and with CRLF,
/// and that \p Expected has no errors or warnings.
inline void checkFix(const std::string &Input, const std::string &Expected) {
  if (!HasX86 && Input.contains(X86))
    return;
  auto ConvertToCRLF = [](StringRef Text) {
    return llvm::join(llvm::split(Text, '\n'), "\r\n");
  };
  CHECK(getFixedText(Input) == Expected);
  CHECK(getFixedText(ConvertToCRLF(Input)) == ConvertToCRLF(Expected));
  checkDiagnostics(Expected);
}

} // namespace mirls::test::linting
