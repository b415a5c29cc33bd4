#include "cli/Batch.h"
#include "cli/InputValidation.h"
#include "cli/report/TestReport.h"
#include "mirlib/ide/LocateLlcFailures.h"
#include "mirlib/test/TestRunner.h"

namespace cl = llvm::cl;

namespace mirls {

namespace {

enum class TestFormat { Text, Json };

class TestCommand : public Command {
public:
  TestCommand()
      : Command("test", "Run .mir and .ll tests as lit does",
                "examples/thumb2.mir") {}

  ExitStatus run() override;

private:
  cl::list<std::string> Paths{cl::Positional, cl::sub(Sub), cl::OneOrMore,
                              cl::desc("PATH...")};
  cl::opt<TestFormat> OutputFormat{
      "format", cl::sub(Sub), cl::desc("Output format"),
      cl::values(
          clEnumValN(TestFormat::Text, "text", "Human-readable text"),
          clEnumValN(TestFormat::Json, "json", "Machine-readable JSON"))};
  cl::opt<bool> Verbose{"verbose", cl::sub(Sub),
                        cl::desc("Also list the passing tests")};
  AnalysisOptions Options{Sub};
};

} // namespace

ExitStatus TestCommand::run() {
  llvm::Expected<Batch> Inputs = startBatch(Options, Paths, TestExtensions);
  if (!Inputs)
    return reportError(Inputs.takeError());

  std::vector<TestRecord> Tests(Inputs->Files.size());
  std::atomic<size_t> SkippedCount = 0;
  ExitStatus Status = forEachFile(
      Inputs->Files, Inputs->Ctx,
      [&](size_t I, const SourceFile::Ptr &File) -> llvm::Error {
        // A directory of MIR tests may also contain the IR that they came from.
        if (File->getPath().ends_with(".ll") &&
            File->getTestScript().RunLines.empty() &&
            !llvm::is_contained(Paths, File->getPath())) {
          ++SkippedCount;
          return llvm::Error::success();
        }
        llvm::Expected<TestResult> Result = runTest(*File, Inputs->Ctx);
        if (!Result)
          return Result.takeError();
        if (Result->Outcome == Verdict::Unsupported ||
            File->getTestScript().RunLines.empty())
          if (llvm::Error Err = validateFileFormat(*File, Inputs->Ctx))
            return Err;
        locateLlcFailures(*File, Inputs->Ctx, *Result);
        // Discards the output that the report does not use, to limit memory
        // with thousands of tests.
        Result->Log = {};
        Tests[I] = {File->getPath(), Result->Failures.empty() ? nullptr : File,
                    std::move(*Result)};
        return llvm::Error::success();
      },
      [&](size_t I) {
        if (OutputFormat == TestFormat::Text && !Tests[I].Path.empty())
          printTest(Tests[I], Verbose);
      });
  if (SkippedCount)
    llvm::errs() << "mirls: skipped " << formatCount(SkippedCount, ".ll file")
                 << " without a RUN line\n";
  if (SkippedCount == Tests.size())
    return reportError("no test was found");
  llvm::erase_if(Tests, [](auto &Test) { return Test.Path.empty(); });

  if (OutputFormat == TestFormat::Json)
    printTestsAsJson(Tests);
  else
    printTestSummary(Tests);
  if (llvm::any_of(Tests, [](auto &Test) { return Test.Result.isFailure(); }))
    Status = std::max(Status, ExitFindings);
  if (!Tests.empty() && llvm::all_of(Tests, [](auto &Test) {
        return Test.Result.IsUnrunnable;
      })) {
    llvm::outs().flush();
    return reportError(llvm::createStringError(
        "no test was run: mirls cannot run any of the given tests; use lit"));
  }
  return Status;
}

Command &createTestCommand() { return *new TestCommand; }

} // namespace mirls
