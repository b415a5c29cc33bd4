#include "cli/report/TestReport.h"
#include "cli/Batch.h"
#include "cli/report/Json.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/WithColor.h"

using llvm::raw_ostream;

namespace mirls {

static ReportedFinding convertToFinding(const SourceFile &File,
                                        const TestFailure &Failure) {
  return {File, {.Loc = Failure.Loc, .Message = Failure.Message}};
}

static void printIndented(raw_ostream &OS, StringRef Text) {
  while (!Text.empty())
    OS << "  " << escapeControlChars(takeLine(Text)) << '\n';
}

void printFailure(raw_ostream &OS, const SourceFile &File,
                  const TestFailure &Failure) {
  printText(OS, convertToFinding(File, Failure));
  printIndented(OS, Failure.formatComparison());
  if (!Failure.Context.empty()) {
    OS << "  in the output of RUN line " << Failure.RunLineNumber << ":\n";
    printIndented(OS, Failure.Context);
  }
}

static raw_ostream::Colors getVerdictColor(const TestResult &Result) {
  return Result.isFailure()                       ? raw_ostream::RED
         : Result.Outcome == Verdict::Unsupported ? raw_ostream::YELLOW
                                                  : raw_ostream::GREEN;
}

void printTest(const TestRecord &Test, bool ShouldListPassing) {
  const TestResult &Result = Test.Result;
  if (!ShouldListPassing &&
      (Result.Outcome == Verdict::Pass || Result.Outcome == Verdict::XFail))
    return;
  raw_ostream &OS = llvm::outs();
  llvm::WithColor(OS, getVerdictColor(Result), /*Bold=*/true)
      << getVerdictName(Result.Outcome).upper() << ": ";
  OS << escapeControlChars(Test.Path);
  if (Result.Failures.empty() && !Result.Reason.empty())
    OS << ": " << escapeControlChars(Result.Reason);
  OS << '\n';
  if (!Result.isFailure())
    return;
  for (const TestFailure &Failure : Result.Failures)
    printFailure(OS, *Test.File, Failure);
  if (Result.Outcome == Verdict::Timeout)
    OS << "note: --timeout-scale=FACTOR raises the time limit\n";
  OS << '\n';
}

void printTestSummary(ArrayRef<TestRecord> Tests) {
  // One for each Verdict, and the last for the tests that mirls cannot run.
  constexpr StringRef VerdictLabels[] = {
      "passed",      "failed",    "failed as expected",   "passed unexpectedly",
      "unsupported", "timed out", "not runnable by mirls"};
  size_t Counts[std::size(VerdictLabels)] = {};
  for (const TestRecord &Test : Tests) {
    const Verdict Outcome = Test.Result.Outcome;
    ++Counts[Test.Result.IsUnrunnable ? std::size(VerdictLabels) - 1
                                      : static_cast<size_t>(Outcome)];
  }
  if (Tests.empty())
    return;
  llvm::outs() << formatCount(Tests.size(), "test") << ": ";
  llvm::ListSeparator Comma;
  for (auto [Count, Label] : llvm::zip_equal(Counts, VerdictLabels))
    if (Count)
      llvm::outs() << Comma << Count << ' ' << Label;
  llvm::outs() << '\n';
}

static nlohmann::ordered_json toJson(const SourceFile &File,
                                     const TestFailure &Failure) {
  nlohmann::ordered_json Fields;
  addSpan(Fields, convertToFinding(File, Failure).Loc);
  Fields["message"] = Failure.Message;
  if (Failure.RunLineNumber)
    Fields["run"] = Failure.RunLineNumber;
  if (Failure.Expected)
    Fields["expected"] = *Failure.Expected;
  if (Failure.Actual)
    Fields["actual"] = *Failure.Actual;
  return Fields;
}

void printTestsAsJson(ArrayRef<TestRecord> Tests) {
  auto Entries = nlohmann::ordered_json::array();
  for (const TestRecord &Test : Tests) {
    nlohmann::ordered_json &Fields = Entries.emplace_back();
    Fields["file"] = Test.Path;
    Fields["verdict"] = getVerdictName(Test.Result.Outcome).str();
    if (!Test.Result.Reason.empty())
      Fields["reason"] = Test.Result.Reason;
    if (Test.Result.Outcome == Verdict::Unsupported)
      Fields["unsupportedBy"] = Test.Result.IsUnrunnable ? "mirls" : "lit";
    if (Test.Result.IsUnresolved)
      Fields["unresolved"] = true;
    for (const TestFailure &Failure : Test.Result.Failures)
      Fields["failures"].push_back(toJson(*Test.File, Failure));
  }
  printData(dumpJson(Entries));
}

} // namespace mirls
