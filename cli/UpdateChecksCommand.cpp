#include "cli/Batch.h"
#include "cli/InputValidation.h"
#include "cli/report/TestReport.h"
#include "mirlib/test/TestRunner.h"
#include "mirlib/test/UpdateChecks.h"

namespace cl = llvm::cl;

namespace mirls {

namespace {

struct FileUpdateResult {
  /// The diff, or the new text if the file is standard input.
  std::string OutputText;
  /// The file version that the ranges in Failures refer to.
  SourceFile::Ptr File;
  std::vector<TestFailure> Failures;
  std::vector<std::string> Notes;
  bool IsSkipped = false;
};

class UpdateChecksCommand : public Command {
public:
  UpdateChecksCommand()
      : Command("update-checks", "Regenerate CHECK lines from llc's output",
                "examples/riscv.mir --diff") {
    Options.hideOverrides();
  }

  ExitStatus run() override;

private:
  llvm::Expected<FileUpdateResult> updateFile(const SourceFile::Ptr &File,
                                              const AnalysisContext &Ctx) const;

  cl::list<std::string> Paths{cl::Positional, cl::sub(Sub), cl::OneOrMore,
                              cl::desc("PATH...")};
  cl::opt<bool> ShowDiff{
      "diff", cl::sub(Sub),
      cl::desc("Print the changes as a diff, without applying them")};
  cl::opt<bool> UpdateOnly{
      "update-only", cl::sub(Sub),
      cl::desc("Skip tests whose checks were not generated")};
  cl::opt<bool> OnlyFailing{"only-failing", cl::sub(Sub),
                            cl::desc("Update only the tests that fail")};
  AnalysisOptions Options{Sub};
};

} // namespace

llvm::Expected<FileUpdateResult>
UpdateChecksCommand::updateFile(const SourceFile::Ptr &File,
                                const AnalysisContext &Ctx) const {
  // A directory may contain hand-written tests, which must not be overwritten.
  const bool IsExplicitPath = llvm::is_contained(Paths, File->getPath());
  const bool ShouldUpdate =
      hasGeneratedChecks(*File) || (IsExplicitPath && !UpdateOnly);
  CheckUpdate Update{File->getText()};
  bool IsSelected = ShouldUpdate;
  if (IsSelected && OnlyFailing) {
    llvm::Expected<TestResult> OldResult = runTest(*File, Ctx);
    if (!OldResult)
      return OldResult.takeError();
    IsSelected = OldResult->Outcome == Verdict::Fail;
  }
  if (IsSelected)
    if (llvm::Error Err = updateChecks(*File, Ctx).moveInto(Update))
      return Err;

  FileUpdateResult Result{.Failures = std::move(Update.RemainingFailures),
                          .Notes = std::move(Update.Notes),
                          .IsSkipped = !ShouldUpdate};
  for (TestFailure &Failure : Result.Failures)
    Failure.Message.insert(0, "still fails with the new checks: ");
  if (Update.Error) {
    if (llvm::Error Err = validateFileFormat(*File, Ctx))
      return Err;
    Update.Error->Message.insert(0, "not updated: ");
    Result.Failures = {std::move(*Update.Error)};
  }
  if (!Result.Failures.empty())
    Result.File = File->replaceText(Update.Text);
  if (llvm::Error Err =
          writeOrDiffFile(*File, Update.Text,
                          ShowDiff ? RewriteMode::Diff : RewriteMode::InPlace)
              .moveInto(Result.OutputText))
    return Err;
  if (!ShowDiff && File->getPath() != "-" && Update.Text != File->getText())
    Result.Notes.emplace_back("updated");
  return Result;
}

ExitStatus UpdateChecksCommand::run() {
  if (!Options.getOverrides().empty())
    return reportError(
        "checks must pass with the RUN lines as they are written, so --run, "
        "--mtriple, --mcpu and --mattr do not apply");
  llvm::Expected<Batch> Inputs = startBatch(Options, Paths, TestExtensions);
  if (!Inputs)
    return reportError(Inputs.takeError());

  std::vector<FileUpdateResult> Results(Inputs->Files.size());
  ExitStatus Status = forEachFile(
      Inputs->Files, Inputs->Ctx, [&](size_t I, const SourceFile::Ptr &File) {
        return updateFile(File, Inputs->Ctx).moveInto(Results[I]);
      });
  for (auto [Path, Result] : llvm::zip_equal(Inputs->Files, Results)) {
    printData(Result.OutputText);
    printNotes(Path, Result.Notes);
    for (const TestFailure &Failure : Result.Failures) {
      printFailure(llvm::errs(), *Result.File, Failure);
      Status = std::max(Status, ExitFindings);
    }
  }
  const size_t SkippedCount =
      llvm::count_if(Results, [](auto &Result) { return Result.IsSkipped; });
  if (SkippedCount && !UpdateOnly)
    llvm::errs() << "mirls: skipped " << formatCount(SkippedCount, "test")
                 << " without generated MIR or assembly checks; specify a file "
                    "explicitly to generate them\n";
  return Status;
}

Command &createUpdateChecksCommand() { return *new UpdateChecksCommand; }

} // namespace mirls
