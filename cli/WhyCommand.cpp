#include "cli/Batch.h"
#include "cli/ExpandOptions.h"
#include "cli/WhyReport.h"
#include "mirlib/ide/ExpansionText.h"
#include "mirlib/ide/WhyPatterns.h"

namespace cl = llvm::cl;

namespace mirls {

namespace {

class WhyCommand : public Command {
public:
  WhyCommand()
      : Command("why",
                "Show the passes and the C++ functions that built each "
                "instruction",
                "examples/riscv.mir:15") {}

  ExitStatus run() override;

private:
  enum OutputKind { TextOutput, JsonOutput };

  llvm::Error prepareTask(ExpandTask &Task) const;
  llvm::Error parseSourceLine(WhyFilter &Filter) const;
  std::string describeEmptyResult(const ExpandReport &Report) const;

  cl::opt<std::string> Match{
      "match", cl::sub(Sub), cl::value_desc("text"),
      cl::desc("Show only the instructions that contain this text")};
  cl::opt<std::string> SourceLine{
      "source", cl::sub(Sub), cl::value_desc("file:line"),
      cl::desc("Show only the instructions of this line of the C source")};
  cl::opt<OutputKind> OutputFormat{
      "format", cl::sub(Sub), cl::desc("Output format"),
      cl::values(clEnumValN(TextOutput, "text", "Human-readable text"),
                 clEnumValN(JsonOutput, "json", "Machine-readable JSON"))};
  ExpandOptions Options{Sub};
};

} // namespace

llvm::Error WhyCommand::prepareTask(ExpandTask &Task) const {
  if (llvm::Error Err = Options.parseTraceRequest().moveInto(Task.Request))
    return Err;
  if (llvm::Error Err = Options.loadFunctions(Task))
    return Err;
  Task.Request = createWhyRequest(Task.Request.TargetStage,
                                  Task.Request.RequestedSelector, Task.Ctx);
  return Task.Functions.empty() ? llvm::Error::success()
                                : ExpandOptions::configureTask(Task);
}

llvm::Error WhyCommand::parseSourceLine(WhyFilter &Filter) const {
  const auto [Path, LineText] = StringRef(SourceLine).rsplit(':');
  Filter.SourcePath = Path;
  if (Path.empty() || LineText.getAsInteger(10, Filter.SourceLine) ||
      Filter.SourceLine == 0)
    return llvm::createStringError("invalid --source '" + SourceLine +
                                   "': expected FILE:LINE");
  if (!Filter.Locations->hasDebugInfo())
    return llvm::createStringError(
        "--source requires debug information; compile the source with -g");
  return llvm::Error::success();
}

std::string WhyCommand::describeEmptyResult(const ExpandReport &Report) const {
  std::string Message = "no instruction of the output";
  if (const std::optional<Origin> Source = Report.SelectedOrigin) {
    const uint32_t Line = Report.getSourceLine(*Source) + 1;
    if (Match.empty() && SourceLine.empty())
      return formatv(
          "{0} comes from line {1}: {2}", Message, Line,
          describeRemoval(Report, *Report.Trace->Steps.back().Code, *Source));
    Message += formatv(" of line {0}", Line);
  }
  if (!SourceLine.empty())
    Message += " comes from " + SourceLine + (Match.empty() ? "" : " and");
  if (!Match.empty())
    return Message + " contains '" + Match + "'";
  return SourceLine.empty() ? "the output has no instruction" : Message;
}

ExitStatus WhyCommand::run() {
  ExpandTask Task;
  if (llvm::Error Err = prepareTask(Task))
    return reportError(std::move(Err));
  if (Task.Functions.empty())
    return Options.reportNoFunction(Task);
  WhyFilter Filter{.Match = Match};
  const DebugLocationReader Locations(*Task.File);
  if (SourceLine.getNumOccurrences()) {
    Filter.Locations = &Locations;
    if (llvm::Error Err = parseSourceLine(Filter))
      return reportError(std::move(Err));
  }
  const std::vector<ExpandReport> Expansions =
      computeReports(Task, Task.Request);
  if (llvm::all_of(Expansions, isUnsupportedOrUnavailable))
    return reportError(Expansions.front().Trace->FatalError->Message);

  std::vector<WhyReport> Reports(Expansions.size());
  Task.Ctx.parallelFor(Reports.size(), [&](size_t I) {
    const ExpandReport &Exp = Expansions[I];
    WhyFilter FunctionFilter = Filter;
    FunctionFilter.Source = Exp.SelectedOrigin;
    Reports[I] = {Exp, explainInstrs(Exp, FunctionFilter, Task.Ctx),
                  &Locations};
    Reports[I].TableGenErrorMessage =
        addPatternCandidates(*Task.File, Exp, Reports[I].Entries, Task.Ctx);
  });
  printData(OutputFormat == JsonOutput
                ? formatWhyAsJson(Reports)
                : escapeControlChars(formatWhyAsText(Reports)));

  const ExitStatus Status = printErrors(Task, Expansions);
  if (llvm::all_of(Reports, [](const WhyReport &Report) {
        return Report.Entries.empty();
      }))
    return Status != ExitSuccess
               ? Status
               : reportNoMatch(describeEmptyResult(Expansions.front()));
  if (const std::string Note = getMissingStacksNote(Task.Ctx); !Note.empty())
    printNotes("note", Note);
  if (auto It = llvm::find_if(Reports,
                              [](const WhyReport &Report) {
                                return !Report.TableGenErrorMessage.empty();
                              });
      It != Reports.end())
    printNotes("note", It->TableGenErrorMessage);
  return Status;
}

Command &createWhyCommand() { return *new WhyCommand; }

} // namespace mirls
