#include "cli/ExpandTask.h"
#include "cli/Batch.h"
#include "mirlib/ide/ExpansionHover.h"
#include "mirlib/ide/FlowGraph.h"
#include "mirlib/trace/LlcOutput.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls {

ExitStatus printGraphs(const ExpandTask &Task) {
  if (llvm::all_of(Task.Functions, std::mem_fn(&FunctionHandle::isIR)))
    return reportError("--format dot requires a machine function, not IR");
  for (const FunctionHandle &Function : Task.Functions)
    if (!Function.isIR())
      printData(buildFlowGraph(*Task.File, *Function.SourceSection, Task.Ctx)
                    .renderDot());
  return ExitSuccess;
}

ExitStatus printStages(const ExpandTask &Task) {
  if (!Task.Line)
    return reportError("--stages requires FILE:LINE");
  const std::optional<Hover> Info =
      getExpansionHover(*Task.File, {*Task.Line, 0}, Task.Ctx);
  if (!Info)
    return reportNoMatch(formatv("no instruction on line {0}", *Task.Line + 1));
  llvm::outs() << escapeControlChars(Info->Content.renderPlainText()) << '\n';
  return ExitSuccess;
}

std::vector<ExpandReport> computeReports(const ExpandTask &Task,
                                         const TraceRequest &Request) {
  std::vector<ExpandReport> Reports;
  for (Expansion &Result : expandFunctions(*Task.File, Task.Functions,
                                           Task.Config, Request, Task.Ctx))
    Reports.push_back({std::move(Result)});
  Task.Ctx.parallelFor(Reports.size(), [&](size_t I) {
    ExpandReport &Report = Reports[I];
    if (Task.Line && !Report.Function.IsPassGenerated &&
        Report.Function.SourceSection == &Task.File->getSectionAt(*Task.Line))
      Report.SelectedOrigin =
          Report.Function.findInstructionAt({*Task.Line, 0});
    Report.Errors =
        explainTraceErrors(*Task.File, Report, Task.Config, Task.Ctx);
  });
  return Reports;
}

bool isUnsupportedOrUnavailable(const ExpandReport &Report) {
  const std::optional<TraceError> &FatalError = Report.Trace->FatalError;
  return FatalError && (FatalError->Kind == TraceError::InvalidConfiguration ||
                        FatalError->Kind == TraceError::BackendUnavailable);
}

/// Prints to stderr. With \p IsComparison, each message names its selector;
/// with \p AsNotes, none is an error.
static ExitStatus printErrors(const ExpandTask &Task,
                              const ExpandReport &Report, bool IsComparison,
                              bool AsNotes) {
  llvm::outs().flush();
  const FunctionHandle &Function = Report.Function;
  for (const Explanation &Error : Report.Errors) {
    const uint32_t Line = Error.Line.value_or(
        Function.SourceSection ? Function.getRange().Begin.Line : 0);
    std::string Text = formatv(
        "{0}:{1}: {2}: in {3}(): {4}{5}\n", Task.File->getPath(), Line + 1,
        Error.IsError && !AsNotes ? "error" : "note", Function.Name,
        IsComparison ? getTitle(*Report.Plan.RequestedSelector).str() + ": "
                     : "",
        Error.Message);
    for (StringRef Remaining = Error.Details; !Remaining.empty();)
      Text += formatv("  {0}\n", takeLine(Remaining));
    llvm::errs() << escapeControlChars(Text);
  }
  return Report.Trace->hasFailed() && !AsNotes ? ExitFindings : ExitSuccess;
}

ExitStatus printErrors(const ExpandTask &Task, ArrayRef<ExpandReport> Reports) {
  ExitStatus Status = ExitSuccess;
  for (const ExpandReport &Report : Reports)
    Status = std::max(Status, printErrors(Task, Report, /*IsComparison=*/false,
                                          /*AsNotes=*/false));
  return Status;
}

ExitStatus printLlcOutput(const ExpandTask &Task, bool IsWholeFile) {
  llvm::Expected<LlcResult> Result =
      getLlcOutput(*Task.File, Task.Functions, IsWholeFile, Task.Config,
                   Task.Request, Task.Ctx);
  if (!Result)
    return reportError(Result.takeError());
  printData(Result->Stdout);
  llvm::errs() << escapeControlChars(Result->Stderr);
  if (Result->Failure && Result->Failure->Kind == JobFailure::Unavailable)
    return reportError(Result->Failure->formatMessage());

  // A trace locates llc's failure, and runs the verifier where llc does not.
  std::vector<ExpandReport> Reports = computeReports(Task, Task.Request);
  llvm::erase_if(Reports, [&](const ExpandReport &Report) {
    const std::optional<TraceError> &FatalError = Report.Trace->FatalError;
    return Result->isSuccess()
               ? !FatalError || FatalError->Kind != TraceError::VerifierFailed
               : !Report.Trace->hasFailed() ||
                     isUnsupportedOrUnavailable(Report);
  });
  if (Reports.empty() && Result->Failure && Result->Stderr.empty())
    reportError(Result->Failure->formatMessage());
  return std::max(printErrors(Task, Reports),
                  Result->isSuccess() ? ExitSuccess : ExitFindings);
}

/// Whether llc with \p Flags fails as \p Report, one of a comparison, does.
static bool failsInLlc(const ExpandReport &Report, const LlcFlags &Flags) {
  const std::optional<TraceError> &FatalError = Report.Trace->FatalError;
  const bool FallsBack = FatalError &&
                         FatalError->Kind == TraceError::GlobalISelFailed &&
                         Flags.hasFlag("global-isel-abort") &&
                         Flags.getValue("global-isel-abort") != "1";
  return Report.Plan.RequestedSelector == getSelectorFromFlags(Flags) &&
         !FallsBack && !isUnsupportedOrUnavailable(Report);
}

/// Compares the three selectors on IR. Returns ExitFindings if all of them
/// fail, or if the RUN line's selector fails.
static ExitStatus printComparison(const ExpandTask &Task) {
  std::vector<std::vector<ExpandReport>> ReportsBySelector(
      std::size(AllSelectors));
  Task.Ctx.parallelFor(ReportsBySelector.size(), [&](size_t I) {
    ReportsBySelector[I] =
        computeReports(Task, {Task.Request.TargetStage, AllSelectors[I]});
  });
  if (llvm::all_of(ReportsBySelector, [](auto &SelectorReports) {
        return isUnsupportedOrUnavailable(SelectorReports.front());
      }))
    return reportError(
        ReportsBySelector.back().front().Trace->FatalError->Message);

  ExitStatus Status = ExitSuccess;
  for (size_t F = 0; F < Task.Functions.size(); ++F) {
    SmallVector<ExpandReport, 3> Alternatives;
    for (const std::vector<ExpandReport> &Reports : ReportsBySelector)
      Alternatives.push_back(Reports[F]);
    const std::string Text = formatExpansion(Alternatives);
    llvm::outs() << (F && !Text.empty() ? "\n" : "")
                 << escapeControlChars(Text);
    if (Text.empty())
      Status = ExitFindings;
  }
  llvm::outs().flush();
  for (const std::vector<ExpandReport> &Reports : ReportsBySelector) {
    if (llvm::all_of(Reports, isUnsupportedOrUnavailable)) {
      llvm::errs() << "note: "
                   << escapeControlChars(Reports[0].Trace->FatalError->Message)
                   << '\n';
      continue;
    }
    for (const ExpandReport &Report : Reports)
      Status =
          std::max(Status, printErrors(Task, Report, /*IsComparison=*/true,
                                       !failsInLlc(Report, Task.Config.Flags)));
  }
  return Status;
}

ExitStatus printExpansions(const ExpandTask &Task, bool IsJson) {
  const TraceRequest &Request = Task.Request;
  const bool ShowTrace = Request.SnapshotEveryPass;
  if (Task.Functions.front().isIR() && !IsJson && !ShowTrace &&
      !Request.RequestedSelector && Request.Passes.empty() &&
      Request.TargetStage.value_or(Stage::Selected) >= Stage::Selected)
    return printComparison(Task);

  const std::vector<ExpandReport> Reports = computeReports(Task, Request);
  if (llvm::all_of(Reports, isUnsupportedOrUnavailable))
    return reportError(Reports.front().Trace->FatalError->Message);
  if (IsJson) {
    printData(ShowTrace ? formatPipelinesAsJson(Reports)
                        : formatExpansionsAsJson(Reports));
  } else {
    llvm::ListSeparator Separator("\n");
    for (const ExpandReport &Report : Reports)
      if (const std::string Text =
              ShowTrace ? formatPipeline(Report) : formatExpansion(Report);
          !Text.empty())
        llvm::outs() << Separator << escapeControlChars(Text);
  }
  return printErrors(Task, Reports);
}

ExitStatus printLogPipelines(const ExpandTask &Task, bool IsJson) {
  const std::vector<FunctionPipeline> Pipelines =
      buildLogPipelines(*Task.File, Task.Functions);
  if (IsJson)
    printData(formatPipelinesAsJson(Pipelines));
  else
    llvm::outs() << escapeControlChars(formatPipelines(Pipelines));
  return ExitSuccess;
}

} // namespace mirls
