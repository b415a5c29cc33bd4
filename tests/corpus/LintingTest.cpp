// Tests the linter's diagnostics and fixes on LLVM's tests.

#include "mirlib/test/TestRunner.h"
#include "tests/lint/LintAssertions.h"
#include "tests/support/Corpus.h"
#include "tests/support/Process.h"

using namespace mirls;
using namespace mirls::test;
using namespace mirls::test::linting;

static bool isError(const Diagnostic &Diag) {
  return Diag.Level == Severity::Error;
}

TEST_CASE("a passing test gets no error, unless it matches its own echo") {
  std::atomic<size_t> NumFilesWithErrors = 0, NumEchoErrors = 0;
  checkEachFile(
      findCorpusFiles(), [&](const SourceFile::Ptr &File) -> std::string {
        const std::vector<Diagnostic> Diagnostics =
            getValueOrThrow(runLinter(*File, getTestContext(), {}));
        if (llvm::none_of(Diagnostics, isError))
          return "";
        ++NumFilesWithErrors;
        if (getValueOrThrow(runTest(*File, getTestContext())).Outcome !=
            Verdict::Pass)
          return "";
        if (!StringRef(File->getPath())
                 .ends_with("/legalize-bzero-unsupported.mir"))
          return formatDiagnosticList(Diagnostics);
        NumEchoErrors += StringRef(formatDiagnosticList(Diagnostics))
                             .count("[check-matches-echo]");
        return "";
      });
  WARN(NumFilesWithErrors << " files with errors");
  CHECK(NumEchoErrors > 0);
}

TEST_CASE("llc loads the output of --fix for tests whose only errors are "
          "old-syntax") {
  std::atomic<size_t> NumFixedFiles = 0;
  checkEachFile(
      findCorpusFiles(), [&](const SourceFile::Ptr &File) -> std::string {
        const LintOptions Options{.SelectedRules = {"llvm"}};
        const std::vector<Diagnostic> Diagnostics =
            getValueOrThrow(runLinter(*File, getTestContext(), Options));
        if (llvm::none_of(Diagnostics, [](const Diagnostic &Diag) {
              return isError(Diag) && Diag.Rule == "old-syntax";
            }))
          return "";
        const FixedFile FixResult =
            getValueOrThrow(applySafeFixes(File, getTestContext(), Options));
        if (StringRef(formatDiagnosticList(FixResult.RemainingDiags))
                .contains("[old-syntax]"))
          return formatDiagnosticList(FixResult.RemainingDiags);
        if (!FixResult.RemainingDiags.empty())
          return "";
        LlcFlags Flags = getValueOrThrow(getFirstConfiguration(*File, {}))
                             .Flags.getLoadFlags();
        Flags.eraseFlag("pass-remarks-output");
        std::vector<std::string> Arguments = Flags.getArguments();
        llvm::append_values(Arguments, "-x=mir", "-run-pass=none");
        const ProcessResult LlcProcess =
            runLlc(Arguments, FixResult.File->getText());
        ++NumFixedFiles;
        return LlcProcess.ExitCode == 0 ? "" : LlcProcess.Stderr;
      });
  WARN(NumFixedFiles << " files fixed");
  CHECK(NumFixedFiles > 0);
}
