#include "cli/Batch.h"
#include "cli/GitHistory.h"
#include "cli/report/Report.h"
#include "mirlib/lint/Baseline.h"
#include "mirlib/lint/Fixer.h"
#include "mirlib/lint/RuleSet.h"

namespace cl = llvm::cl;

namespace mirls {

namespace {

enum class LintFormat { Text, Json, Sarif, GitHub };

struct FileResult {
  std::vector<ReportedFinding> Findings;
  /// The text that writeOrDiffFile() returned for printing.
  std::string OutputText;
  size_t FixedCount = 0;
  /// Why safe fixes were not applied.
  std::string Refusal;
};

class LintCommand : public Command {
public:
  LintCommand()
      : Command("lint", "Report errors and warnings in MIR tests",
                "examples/mistakes.mir") {}

  ExitStatus run() override;

private:
  llvm::Error validateOptions() const;
  llvm::Error selectFiles();
  llvm::Expected<std::optional<Baseline>>
  loadBaseline(size_t Index, const SourceFile &File) const;
  llvm::Error lintFile(size_t Index, const SourceFile::Ptr &File);
  void printFindings(FindingList Findings, bool IsComplete) const;
  void printSummary(FindingList Findings, size_t FixedCount) const;

  cl::list<std::string> Paths{cl::Positional, cl::sub(Sub),
                              cl::desc("PATH...")};
  cl::opt<LintFormat> OutputFormat{
      "format", cl::sub(Sub), cl::desc("Output format"),
      cl::values(
          clEnumValN(LintFormat::Text, "text", "Compiler-style diagnostics"),
          clEnumValN(LintFormat::Json, "json", "Machine-readable JSON"),
          clEnumValN(LintFormat::Sarif, "sarif", "SARIF 2.1.0"),
          clEnumValN(LintFormat::GitHub, "github",
                     "Annotations for GitHub Actions"))};
  cl::list<std::string> Select{"select", cl::sub(Sub), cl::CommaSeparated,
                               cl::value_desc("rules"),
                               cl::desc("Enable only these rules or groups")};
  cl::list<std::string> Ignore{"ignore", cl::sub(Sub), cl::CommaSeparated,
                               cl::value_desc("rules"),
                               cl::desc("Disable these rules or groups")};
  cl::opt<bool> Quiet{"quiet", cl::sub(Sub),
                      cl::desc("Report only errors and warnings")};
  cl::opt<bool> ApplyFixes{"fix", cl::sub(Sub),
                           cl::desc("Apply the safe fixes, in place")};
  cl::opt<bool> ShowDiff{
      "diff", cl::sub(Sub),
      cl::desc("Print the changes of --fix as a diff, without applying them")};
  cl::opt<std::string> Since{
      "since", cl::sub(Sub), cl::value_desc("revision"),
      cl::desc("Report only findings that are new since this git revision")};
  cl::opt<bool> RunPasses{
      "run-passes", cl::sub(Sub),
      cl::desc("Also run the passes of each RUN line, and check their output")};
  cl::opt<bool> ListRules{"list-rules", cl::sub(Sub),
                          cl::desc("List the rules, and exit")};
  AnalysisOptions Options{Sub};

  AnalysisContext Ctx;
  LintOptions Rules;
  std::vector<std::string> Files;
  /// Changes and Results are parallel to Files; Changes is empty without
  /// --since.
  std::vector<ChangedFile> Changes;
  std::vector<FileResult> Results;
};

} // namespace

static ExitStatus listRules() {
  for (const Rule *R : getAllRules())
    llvm::outs() << formatv("{0,-28} {1,-7} {2,-7} {3}\n", R->Name,
                            getRuleGroupName(R->Group),
                            getSeverityName(R->Level), R->Summary);
  return ExitSuccess;
}

llvm::Error LintCommand::validateOptions() const {
  if (Paths.empty())
    return llvm::createStringError(
        "missing PATH: specify a file or a directory to lint");
  if (Since.getNumOccurrences() &&
      (Since.empty() || llvm::is_contained(Paths, "-")))
    return llvm::createStringError(
        "--since requires a revision, and cannot be used with standard input");
  for (const std::string &Name :
       llvm::concat<const std::string>(Rules.SelectedRules, Rules.IgnoredRules))
    if (llvm::Error Err = validateRuleName(Name))
      return Err;
  return llvm::Error::success();
}

llvm::Error LintCommand::selectFiles() {
  if (Since.empty())
    return expandPathArguments(Paths).moveInto(Files);
  if (llvm::Error Err = findChangedFiles(Since, Paths).moveInto(Changes))
    return Err;
  for (const ChangedFile &Change : Changes)
    Files.push_back(Change.Path);
  return llvm::Error::success();
}

/// Returns std::nullopt if all findings of \p File are new.
llvm::Expected<std::optional<Baseline>>
LintCommand::loadBaseline(size_t Index, const SourceFile &File) const {
  if (Changes.empty() || Changes[Index].OldBlob.empty())
    return std::nullopt;
  llvm::Expected<std::string> OldText = Changes[Index].readOldText();
  if (!OldText)
    return OldText.takeError();
  // OldFile shares the unchanged functions, and therefore their cached LLVM
  // results.
  const SourceFile::Ptr OldFile = File.replaceText(*OldText);
  // With --run, the old file may lack that RUN line; then every finding is new.
  if (auto OldDiags = llvm::expectedToOptional(runLinter(*OldFile, Ctx, Rules)))
    return Baseline(OldFile, *OldDiags);
  return std::nullopt;
}

llvm::Error LintCommand::lintFile(size_t Index, const SourceFile::Ptr &File) {
  FileResult &Result = Results[Index];
  const bool ShouldFix = ApplyFixes || ShowDiff;
  FixedFile LintResult{File};
  std::optional<Baseline> OldFindings;
  if (llvm::Error Err =
          runLinter(*File, Ctx, Rules).moveInto(LintResult.RemainingDiags))
    return Err;
  if (!LintResult.RemainingDiags.empty())
    if (llvm::Error Err = loadBaseline(Index, *File).moveInto(OldFindings))
      return Err;
  if (ShouldFix && llvm::any_of(LintResult.RemainingDiags, findSafeFix))
    if (llvm::Error Err = applySafeFixes(File, Ctx, Rules,
                                         OldFindings ? &*OldFindings : nullptr)
                              .moveInto(LintResult))
      return Err;
  if (ShouldFix)
    if (llvm::Error Err =
            writeOrDiffFile(*File, LintResult.File->getText(),
                            ShowDiff ? RewriteMode::Diff : RewriteMode::InPlace)
                .moveInto(Result.OutputText))
      return Err;
  Result.FixedCount = LintResult.AppliedCount;
  Result.Refusal = std::move(LintResult.Refusal);
  for (Diagnostic &Diag : LintResult.RemainingDiags)
    if ((!Quiet || Diag.Level != Severity::Info) &&
        !(OldFindings && OldFindings->isKnown(LintResult.File, Diag)))
      Result.Findings.emplace_back(*LintResult.File, std::move(Diag));
  return llvm::Error::success();
}

void LintCommand::printFindings(FindingList Findings, bool IsComplete) const {
  // When standard input is fixed, standard output is reserved for the fixed
  // text.
  llvm::raw_ostream &OS = ApplyFixes && llvm::is_contained(Files, "-")
                              ? llvm::errs()
                              : llvm::outs();
  if (OutputFormat == LintFormat::Text)
    return printText(OS, Findings);
  const std::string Output =
      OutputFormat == LintFormat::Json    ? formatAsJson(Findings)
      : OutputFormat == LintFormat::Sarif ? formatAsSarif(Findings, IsComplete)
                                          : formatAsGitHubAnnotations(Findings);
  printData(Output, OS);
}

void LintCommand::printSummary(FindingList Findings, size_t FixedCount) const {
  size_t ErrorCount = 0, WarningCount = 0, FixableCount = 0;
  for (const ReportedFinding &Diag : Findings) {
    ErrorCount += Diag.Level == Severity::Error;
    WarningCount += Diag.Level == Severity::Warning;
    FixableCount += Diag.Level != Severity::Info &&
                    llvm::any_of(Diag.Fixes, [](auto &F) { return F.IsSafe; });
  }
  // A single finding needs no summary.
  if (!FixedCount && !FixableCount && ErrorCount + WarningCount <= !ShowDiff)
    return;
  llvm::outs().flush();
  llvm::raw_ostream &OS = llvm::errs();
  if (FixedCount)
    OS << (ShowDiff ? "Would fix " : "Fixed ")
       << formatCount(FixedCount, "finding") << ", leaving ";
  OS << formatCount(ErrorCount, "error") << " and "
     << formatCount(WarningCount, "warning") << " in "
     << formatCount(Files.size(), "file");
  if (FixableCount && !ApplyFixes && !ShowDiff)
    OS << "; " << FixableCount << " fixable with --fix";
  OS << ".\n";
}

ExitStatus LintCommand::run() {
  if (ListRules)
    return listRules();
  Rules = {Select, Ignore, RunPasses};
  if (llvm::Error Err = validateOptions())
    return reportError(std::move(Err));
  if (llvm::Error Err = Options.createContext().moveInto(Ctx))
    return reportError(std::move(Err));
  if (llvm::Error Err = selectFiles())
    return reportError(std::move(Err));

  Results.resize(Files.size());
  const ExitStatus Status =
      forEachFile(Files, Ctx, [&](size_t I, const SourceFile::Ptr &File) {
        return lintFile(I, File);
      });

  std::vector<ReportedFinding> Findings;
  size_t FixedCount = 0;
  for (auto [Path, Result] : llvm::zip_equal(Files, Results)) {
    printData(Result.OutputText);
    if (!Result.Refusal.empty())
      printNotes(Path, {"fixes not applied: " + Result.Refusal});
    llvm::move(Result.Findings, std::back_inserter(Findings));
    FixedCount += Result.FixedCount;
  }
  if (!ShowDiff)
    printFindings(Findings, Status == ExitSuccess);
  if (OutputFormat == LintFormat::Text)
    printSummary(Findings, FixedCount);
  const bool HasFindings =
      (ShowDiff && FixedCount) || llvm::any_of(Findings, [](const auto &Diag) {
        return Diag.Level != Severity::Info;
      });
  return std::max(Status, HasFindings ? ExitFindings : ExitSuccess);
}

Command &createLintCommand() { return *new LintCommand; }

} // namespace mirls
